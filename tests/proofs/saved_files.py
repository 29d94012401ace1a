"""saved_files.py THALWEG HOST: one small project, saved as tools and editors save it, must give one result.

Pillow and GDAL write the pictures. Each form of a file goes through the commands that read it, and all the forms
at once go through every command, in each locale and folder.
"""

import hashlib
import io
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import bombs
import numpy
from osgeo import gdal
from PIL import Image, ImageCms, ImageOps, PngImagePlugin

EXAMPLE = Path(__file__).parents[2] / "examples/painted"
MANIFEST = """// Une île.
{
  "seed": 7, "quad_cm": 2000.5, "level": "Île d'été", "elevation_m": "auto",
  "planet": {
    "template": "tracés/île.png", "overlay": "tracés/routes.png", "legend": "légende.json",
    "overlay_legend": "marks.json", "palette": "palette.json", "width_km": 2.5, "cell_m": 36.5
  }
}
"""
PICTURES = ["tracés/île.png", "tracés/routes.png"]
TEXTS = ["manifest.json", "légende.json", "marks.json", "palette.json"]
READERS = ["init draft --from PAINTING", "bake manifest.json --out world", "tiles world"]
EVERY_COMMAND = [
    *READERS,
    "plan manifest.json --out plan",
    "generate manifest.json --out whole",
    "stats world --json",
    "stats world/geology.tif --json",
    *(
        f"export world --to {target} --window 40 40 40 40"
        for target in ("unreal", "unity", "godot", "gltf", "geotiff")
    ),
    "export world --to vox --window 50 50 4 4",
]
LOCALES = ["de_DE.UTF-8", "de_DE.ISO-8859-1", "tr_TR.UTF-8", "tr_TR.ISO-8859-9"]

Project = dict[str, bytes]


def saved(picture: Any, kind: str, **settings: Any) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **settings)
    return file.getvalue()


def clean_project() -> Project:
    def small(name: str) -> bytes:
        return saved(Image.open(EXAMPLE / name).convert("RGBA").resize((333, 250), Image.NEAREST), "PNG")

    subprocess.run([PROGRAM, "palette", "palette.json", "--quiet"], check=True)
    return {
        "manifest.json": MANIFEST.encode(),
        "légende.json": (EXAMPLE / "legend.json").read_text().replace("desert", "désert").encode(),
        "marks.json": (EXAMPLE / "overlay-legend.json").read_bytes(),
        "palette.json": Path("palette.json").read_bytes(),
        PICTURES[0]: small("island.png"),
        PICTURES[1]: small("overlay.png"),
    }


def curled(text: str) -> str:
    return re.sub(r'"([^"\n]*)"', r"“\1”", text)


def windows(text: str) -> str:
    return text.replace("\n", "\r\n").replace("tracés/", "tracés\\")


TEXT_FORMS: dict[str, Callable[[str], bytes]] = {
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR and tabs": lambda text: text.replace("\n", "\r").replace("  ", "\t").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 LE without BOM": lambda text: text.encode("utf-16-le"),
    "UTF-16 BE without BOM": lambda text: text.encode("utf-16-be"),
    "Windows-1252, backslashes": lambda text: windows(text).encode("cp1252"),
    "doubled backslashes": lambda text: text.replace("tracés/", ".\\\\tracés\\\\").encode(),
    "curly quotes": lambda text: curled(text).encode(),
    "curly quotes in Windows-1252": lambda text: curled(windows(text)).encode("cp1252"),
    "paths in another case": lambda text: text.replace("tracés/île.png", "TRACÉS/Île.PNG").encode(),
}
NAME_FORMS: dict[str, Callable[[str], str]] = {
    "upper-case extensions": lambda name: name.replace(".png", ".PNG").replace(".json", ".JSON"),
    "decomposed names": lambda name: unicodedata.normalize("NFD", name),
    "Latin-1 names": lambda name: os.fsdecode(name.encode("latin-1")),
}


def through_gdal(picture: Any, driver: str, *options: str, deep: bool = False) -> bytes:
    picture.save("plain.png")
    depth = "-ot UInt16 -scale 0 255 0 65535" if deep else ""
    gdal.Translate(
        "other", "plain.png", options=f"-of {driver} {depth} " + " ".join(f"-co {each}" for each in options)
    )
    return Path("other").read_bytes()


def indexed(picture: Any) -> Any:
    colours, numbers = numpy.unique(numpy.array(picture).reshape(-1, 4), axis=0, return_inverse=True)
    result = Image.fromarray(numbers.reshape(picture.height, picture.width).astype("uint8"), "P")
    result.putpalette(colours.tobytes(), "RGBA")
    return result


def interlaced(picture: Any) -> bytes:
    pixels = numpy.array(picture)
    passes = [
        (0, 0, 8, 8),
        (4, 0, 8, 8),
        (0, 4, 4, 8),
        (2, 0, 4, 4),
        (0, 2, 2, 4),
        (1, 0, 2, 2),
        (0, 1, 1, 2),
    ]
    rows = b"".join(b"\0" + row.tobytes() for x, y, dx, dy in passes for row in pixels[y::dy, x::dx])
    header = struct.pack(">IIBBBBB", *picture.size, 8, 6, 0, 0, 1)
    chunks = {b"IHDR": header, b"IDAT": zlib.compress(rows), b"IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(bombs.png_chunk(*chunk) for chunk in chunks.items())


def turned(picture: Any, kind: str, **settings: Any) -> bytes:
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(picture.transpose(Image.ROTATE_90), kind, exif=exif, **settings)


def with_history(picture: Any) -> bytes:
    notes = PngImagePlugin.PngInfo()
    notes.add_itxt("XML:com.adobe.xmp", "<rdf:li>xmp.did:0</rdf:li>" * 400_000)
    notes.add(b"gAMA", struct.pack(">I", 100_000))
    return saved(picture, "PNG", pnginfo=notes)


def profile(name: str) -> bytes:
    return bytes(ImageCms.ImageCmsProfile(ImageCms.createProfile(name)).tobytes())


def inked(picture: Any) -> bytes:
    """CMYK has no transparency, so an overlay stays as it is."""
    opaque = picture.getextrema()[3][0] == 255
    return saved(picture.convert("RGB").convert("CMYK"), "TIFF") if opaque else saved(picture, "PNG")


PICTURE_FORMS: dict[str, Callable[[Any], bytes]] = {
    "indexed PNG": lambda picture: saved(indexed(picture), "PNG"),
    "16-bit PNG": lambda picture: through_gdal(picture, "PNG", deep=True),
    "interlaced PNG": interlaced,
    "PNG with an sRGB profile": lambda picture: saved(picture, "PNG", icc_profile=profile("sRGB")),
    "PNG with gamma and 10 MB of XMP": with_history,
    "PNG turned by EXIF": lambda picture: turned(picture, "PNG"),
    "WebP with another profile": lambda picture: saved(
        picture, "WEBP", lossless=True, icc_profile=profile("LAB")
    ),
    "WebP turned by EXIF": lambda picture: turned(picture, "WEBP", lossless=True),
    "LZW TIFF": lambda picture: saved(picture, "TIFF", compression="tiff_lzw"),
    "TIFF turned by its tag": lambda picture: turned(picture, "TIFF"),
    "CMYK TIFF": inked,
    "16-bit BigTIFF in planes and tiles": lambda picture: through_gdal(
        picture,
        "GTiff",
        "BIGTIFF=YES",
        "ENDIANNESS=BIG",
        "INTERLEAVE=BAND",
        "TILED=YES",
        "ALPHA=YES",
        deep=True,
    ),
}
# A JPEG loses colours, so its clean file is a PNG of what Pillow sees in it.
JPEG_FORMS: dict[str, Callable[[Any], bytes]] = {
    "progressive JPEG": lambda picture: saved(picture, "JPEG", quality=90, progressive=True),
    "JPEG turned by EXIF": lambda picture: turned(picture, "JPEG", quality=90, icc_profile=profile("sRGB")),
    "CMYK JPEG": lambda picture: saved(picture.convert("CMYK"), "JPEG", quality=95),
}


def with_texts(project: Project, form: Callable[[str], bytes]) -> Project:
    return project | {name: form(project[name].decode()) for name in TEXTS}


def with_pictures(project: Project, form: Callable[[Any], bytes]) -> Project:
    return project | {name: form(Image.open(io.BytesIO(project[name]))) for name in PICTURES}


def results(
    project: Project, commands: list[str], folder: str = "plain", locale: str = "C"
) -> dict[str, str]:
    """A hash of all that the commands make, less the copies of the project's files and the times."""
    home = Path(folder).absolute()
    for name, content in project.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(content)
    given = set(home.rglob("*"))
    manifest, *_, painting, _ = project
    names = {"PAINTING": painting, "manifest.json": manifest}
    settings = os.environ | {"LC_ALL": locale, "LOCPATH": os.path.abspath("locales")}
    found = {}
    runs = [[PROGRAM, *(names.get(word, word) for word in command.split())] for command in commands]
    for words in [*runs, [HOST, str(home / "world")]]:
        done = subprocess.run(words, cwd=home, env=settings, capture_output=True, check=False)
        if done.returncode:
            found[words[1]] = done.stderr.decode(errors="replace").strip()
            break
        if words[0] == HOST or "--json" in words:
            found["host" if words[0] == HOST else " ".join(words[1:])] = hashlib.sha1(done.stdout).hexdigest()
        if words[0] == HOST and (done.stderr == b"0,5\n") != (locale in LOCALES):
            found["locale"] = "the host did not take it"
    for path in set(home.rglob("*")) - given:
        if path.is_file() and path.name != "run.json" and path.parent.name != "source":
            found[str(path.relative_to(home))] = hashlib.sha1(path.read_bytes()).hexdigest()
    shutil.rmtree(home)
    return found


def nameless(found: dict[str, str]) -> dict[str, str]:
    """Less the files that record the sources' own names."""
    naming = {"manifest.json", ".thalweg", "tiles.json", "preview.png", "report.html"}
    return {name: value for name, value in found.items() if Path(name).name not in naming}


def trials() -> Iterator[tuple[str, dict[str, str], dict[str, str]]]:
    clean = clean_project()
    expected = results(clean, READERS)
    assert "host" in expected, expected
    for name, text_form in TEXT_FORMS.items():
        yield name, expected, results(with_texts(clean, text_form), READERS)
    for name, name_form in NAME_FORMS.items():
        found = results({name_form(file): content for file, content in clean.items()}, READERS)
        yield name, nameless(expected), nameless(found)
    for name, form in PICTURE_FORMS.items():
        yield name, expected, results(with_pictures(clean, form), READERS)
    for name, form in JPEG_FORMS.items():
        jpeg = form(Image.open(io.BytesIO(clean[PICTURES[0]])).convert("RGB"))
        seen = saved(ImageOps.exif_transpose(Image.open(io.BytesIO(jpeg))).convert("RGB"), "PNG")
        yield (
            name,
            results(clean | {PICTURES[0]: seen}, READERS),
            results(clean | {PICTURES[0]: jpeg}, READERS),
        )

    expected = results(clean, EVERY_COMMAND)
    assert "host" in expected, expected
    messy = with_pictures(with_texts(clean, TEXT_FORMS["curly quotes in Windows-1252"]), interlaced)
    for locale in ["C", "POSIX", "xx_XX.nonsense", *LOCALES]:
        folder = "Mes Îles (été) #1"
        if "8859" in locale:
            folder = os.fsdecode(folder.encode("latin-1"))
        yield f"every command under {locale}", expected, results(messy, EVERY_COMMAND, folder, locale)


def main() -> int:
    os.mkdir("locales")
    for locale in LOCALES:
        language, encoding = locale.split(".")
        subprocess.run(["localedef", "-i", language, "-f", encoding, f"locales/{locale}"], check=True)
    failures = 0
    for name, expected, found in trials():
        differing = sorted(key for key in expected | found if expected.get(key) != found.get(key))
        errors = [found[key] for key in differing if key not in expected]
        print(
            f"{name:42}",
            f"DIFFERS: {errors or differing}" if differing else f"{len(found)} results the same",
            flush=True,
        )
        failures += bool(differing)
    print(f"{failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    PROGRAM = os.path.abspath(sys.argv[1])
    HOST = os.path.abspath(sys.argv[2])
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sys.exit(main())
