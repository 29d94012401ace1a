"""Run every `thalweg` command that the README and the docs show, as written, in one scratch folder."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
#: Files that the docs take the reader to have, and GDAL's options for making each from a small world's heights.
OWN_FILES = {
    "N46E007.hgt": "-of SRTMHGT -ot Int16 -outsize 1201 1201 -a_srs EPSG:4326 "
    "-a_ullr 6.999583333333 47.000416666667 8.000416666667 45.999583333333",
    "survey.tif": "-a_srs EPSG:32632",
    "relief.png": "-ot UInt16 -scale",
    "earth.png": "-ot UInt16 -scale -outsize 720 360",
}


def examples() -> Iterator[tuple[str, str]]:
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        for block in re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE):
            for line in block.splitlines():
                command = re.sub(r"^scripts/run ", "thalweg ", line.partition(" #")[0]).strip()
                if command.startswith("thalweg "):
                    yield page.name, command


def furnish(folder: Path, program: Path) -> None:
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copytree(ROOT / "examples/painted", folder, dirs_exist_ok=True)
    (folder / "manifest.json").rename(folder / "planet.json")
    shutil.copy(folder / "island.png", folder / "map.png")
    shutil.copy(ROOT / "examples/small-island.json", folder / "island.json")
    make = [str(program), "generate", "--stage", "coast", "--size", "513", "--out", "source", "--quiet"]
    subprocess.run(make, cwd=folder, check=True)
    for name, options in OWN_FILES.items():
        subprocess.run(
            ["gdal_translate", "-q", *options.split(), "source/geology.tif", name], cwd=folder, check=True
        )


def fault_of(command: str, folder: Path, program: Path) -> str:
    """What a command said if it failed. A studio has to print its address, and is then stopped."""
    serves = command.startswith("thalweg studio")
    with subprocess.Popen(
        ["sh", "-c", f"exec {command} --no-open" if serves else command],
        cwd=folder,
        env={"PATH": f"{program.parent}:/usr/bin:/bin", "HOME": str(folder)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        said = ""
        for line in process.stdout or ():
            said += line
            if serves and "http://127.0.0.1:" in line:
                process.terminate()
                return ""
        return f"exit {process.returncode}: {said}" if process.wait() else ""


@contextmanager
def default_world_kept(command: str, folder: Path) -> Iterator[None]:
    """Each page takes `world` to be the default one, so another takes its place only while it is made."""
    replaces = "thalweg generate " in command
    if replaces:
        (folder / "world").rename(folder / "default")
    yield
    if replaces:
        shutil.rmtree(folder / "world", ignore_errors=True)
        (folder / "default").rename(folder / "world")


def main() -> None:
    program = Path(sys.argv[1]).resolve()
    pages = {command: page for page, command in examples()}
    failed = 0
    with tempfile.TemporaryDirectory() as name:
        furnish(Path(name), program)
        for command, page in pages.items():
            start = time.monotonic()
            with default_world_kept(command, Path(name)):
                fault = fault_of(command, Path(name), program)
            failed += bool(fault)
            print(f"{time.monotonic() - start:6.1f} s  {page}: {command}\n{fault}", end="", flush=True)
    print(f"{len(pages) - failed} passed, {failed} failed")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
