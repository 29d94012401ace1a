"""limits.py THALWEG [--quick]: goes past every limit of docs/reliability.md, under a memory cap of 1 GB.

Each refusal must name its limit, leave nothing behind, stay small and take under a second. `--quick` gives each
file to one command in turn, not to all that read it, and holds nothing to the clock.
"""

import dataclasses
import functools
import http.client
import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import bombs

CAP_BYTES = 1_000_000_000
MOST_SECONDS = 1.0
MOST_MB = 100
PAST_SIZE = "limit of 65536 a side and 1 Gpx"
PAST_MEMORY = "too little memory.*ulimit -v allows"
PAST_TILES = "tiles of .* far larger"
PAST_TEXT = "limit of 4 MB"
# What is wasteful in these files is skipped, and the rest is read.
READ = ""
EXAMPLE = Path(__file__).parents[2] / "examples/painted"


@dataclasses.dataclass
class Outcome:
    refused: bool
    message: str
    cpu_s: float
    wall_s: float
    peak_mb: float


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    # Ends a run that should have been refused.
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    signal.alarm(60)


def start(*words: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [PROGRAM, *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        preexec_fn=cap,  # noqa: PLW1509
    )


def run(words: str) -> Outcome:
    started = time.monotonic()
    with start(*words.split()) as child:
        assert child.stdout
        message = child.stdout.read().decode()
        _, status, used = os.wait4(child.pid, 0)
    code = os.waitstatus_to_exitcode(status)
    if code not in (0, 1 if "too little memory" in message else 2):
        message = f"exit {code}: {message[-40:]}"
    return Outcome(
        code != 0, message, used.ru_utime + used.ru_stime, time.monotonic() - started, used.ru_maxrss / 1e3
    )


def post(route: str, file: str) -> Outcome:
    """Sends a file to a studio of its own."""
    world = ["stored"] if route.startswith("/view") else []
    with start("studio", *world, "--no-open", "--port", "0") as child:
        assert child.stdout
        found = None
        while not found:
            line = child.stdout.readline().decode()
            if not line:
                return Outcome(True, "the studio did not start", 0, 0, 0)
            found = re.search(r":(\d+)/\w*\?token=(\w+)", line)
        size = os.path.getsize(file)
        started = time.monotonic()
        studio = http.client.HTTPConnection("127.0.0.1", int(found[1]), timeout=60)
        headers = {"Cookie": f"thalweg{found[1]}={found[2]}", "Content-Length": str(size)}
        try:
            with open(file, "rb") as body:
                studio.request("POST", route.format(file=file, size=size), body, headers)
        except OSError:
            pass  # It may refuse by the length, and hang up.
        try:
            reply = studio.getresponse()
            message = reply.read().decode()
            refused = reply.status != 200 or '"refused"' in message
        except (OSError, http.client.HTTPException) as fault:
            refused, message = True, repr(fault)
        wall_s = time.monotonic() - started
        studio.close()
        child.kill()
        _, _, used = os.wait4(child.pid, 0)
    return Outcome(refused, message, used.ru_utime + used.ru_stime, wall_s, used.ru_maxrss / 1e3)


def attempt(command: str, file: str) -> Outcome:
    return post(command, file) if command.startswith("/") else run(command.format(file=file))


def with_key(key: str, commands: str = "plan generate bake studio") -> list[str]:
    """`own.json` is the example's manifest, with the file in hand as its `key`."""
    return [f"{name} own.json#{key}" for name in commands.split()]


UPLOAD = "/api/start?kind=file&name=dropped&file={file}"
MANIFEST = [f"{name} {{file}}" for name in ("plan", "generate", "bake", "globe", "studio")]
PAINTING = ["init new --from {file}", *with_key("template"), *with_key("overlay"), UPLOAD]
STORED_OVERLAY = ["tiles stored"]
TEXTURE = "/view/api/textures/set?layer=sand&colour={size}"
ELEVATION = [
    "generate --source-file {file} --source-elevation 0 100 --size 65",
    "globe --source-file {file} --source-elevation 0 100",
    "stats {file} --set source.elevation_m=[0,100]",
    *with_key("source", "plan bake"),
    UPLOAD + "&as=elevation",
]

# A file's name, its bytes or what writes it, what the refusal must say, and the commands that read it.
Case = tuple[str, bytes | Callable[[Path], None], str, list[str]]


def text_cases() -> Iterator[Case]:
    legends = with_key("legend") + with_key("overlay_legend")
    everywhere = MANIFEST + legends + with_key("palette")
    yield "long.json", b" " * (4 * bombs.MB) + b"{}", PAST_TEXT, everywhere
    yield "vast.json", lambda path: bombs.write_sparse(path, 50 << 30), PAST_TEXT, everywhere
    yield "deep.json", b'{"_":' + b"[" * 64 + b"]" * 64 + b"}", "limit of 64 levels", everywhere
    yield "abyss.json", b"[" * 4_000_000, "limit of 64 levels", everywhere
    yield "dense.json", b'{"classes":[' + b"{}," * 1_390_000 + b"{}]}", "limit of 250000", everywhere
    for key, commands in ("classes", with_key("legend")), ("marks", with_key("overlay_legend")):
        entries = [{"name": str(number), "color": [number, 0, 0]} for number in range(255)]
        yield f"{key}.json", json.dumps({key: entries}).encode(), "limit of 254", commands
    layers: object = {"layers": {f"layer{number}": {} for number in range(255)}}
    yield "layers.json", json.dumps(layers).encode(), "limit of 254", MANIFEST


def size_cases() -> Iterator[Case]:
    grid = [f"{name} {{file}}" for name in ("plan", "generate", "bake")]
    yield "grid.json", b'{"size": 20000, "stage": "fluvial"}', PAST_MEMORY + r".*--size \d+", grid
    planet = b'{"planet": {"template": "island.png", "legend": "legend.json", "width_km": 200, "cell_m": 2}}'
    yield "planet.json", planet, f"(?:{PAST_MEMORY}|limit of 32769)", grid
    yield "height.json", b'{"vertices_per_side": 32770}', "limit of 32769", ["generate {file}"]
    yield "export.json", b"{}", "2 to 32769", ["export stored --to unreal --size 32770"]
    regions = ["globe {file}", "generate {file} --at 0 0", "plan {file}", "bake {file}"]
    yield "regions.json", b'{"globe": {"regions": 10000001}}', "10000000|1e\\+07", regions
    yield "mesh.json", b'{"globe": {"regions": 10000000}}', PAST_MEMORY, regions


def picture_cases() -> Iterator[Case]:
    painting = PAINTING + STORED_OVERLAY
    both = painting + ELEVATION
    for name, width, height in ("wide", 65537, 2), ("tall", 2, 65537), ("many", 32769, 32768):
        yield f"{name}.png", bombs.png(width, height), PAST_SIZE, [*both, TEXTURE]
        yield f"{name}.tif", bombs.tiff(width, height), PAST_SIZE, [*both, TEXTURE]
        yield f"{name}.webp", bombs.webp_canvas(width, height), PAST_SIZE, painting
        yield f"{name}.exr", bombs.exr(width, height), PAST_SIZE, ELEVATION
    yield "vast.png", bombs.png(2**31 - 1, 2**31 - 1), PAST_SIZE, both
    yield "vast.tif", bombs.tiff(2**30, 2**30), PAST_SIZE, both
    yield "vast.webp", bombs.webp_canvas(1 << 24, 1 << 24), PAST_SIZE, painting
    yield "vast.exr", bombs.exr(100_000_000, 100_000_000), PAST_SIZE, ELEVATION
    yield "wide.jpg", bombs.jpeg(65535, 8), "limit of 65500", painting
    yield "many.jpg", bombs.jpeg(32769, 32768), PAST_SIZE, [*painting, TEXTURE]

    yield "heavy.png", bombs.png(32768, 32768), PAST_MEMORY, both
    yield "heavy.tif", bombs.tiff(32768, 32768), PAST_MEMORY, both
    yield "heavy.webp", bombs.webp(14000), PAST_MEMORY, painting
    yield "heavy.jpg", bombs.jpeg(9500, 9500, colours=4), PAST_MEMORY, painting
    yield "heavy.exr", bombs.exr(32768, 32768), PAST_MEMORY, ELEVATION
    yield "texture.png", bombs.png(8193, 8193), "8192 a side", [TEXTURE]
    yield "strip.tif", bombs.tiff(8000, 8000, samples=16), PAST_MEMORY, both
    yield "channels.exr", bombs.exr(4000, 64, channels=4000), PAST_MEMORY, ELEVATION
    yield "tile.tif", bombs.tiff(70, 70, tile=24000), PAST_TILES, both
    yield "ycbcr.tif", bombs.tiff(70, 70, tile=12000, samples=3, model=6), PAST_TILES, painting
    yield "tile.exr", bombs.exr(70, 70, tile=20000), PAST_TILES, ELEVATION
    attribute = bombs.exr_attribute(b"owner", b"string", b"", 600 * bombs.MB)
    yield "text.exr", bombs.exr(70, 70, more=attribute), "damaged", ELEVATION
    yield (
        "scans.jpg",
        bombs.jpeg(2000, 2000, scans=50_000),
        "limit of 100 scans",
        PAINTING[:5] + PAINTING[-1:],
    )

    draft = ["init new --from {file}"]
    measure = ["stats {file} --set source.elevation_m=[0,100]"]
    yield "text.png", bombs.png_with_text(), READ, draft + measure
    yield "profiles.png", bombs.png_with_profiles(), READ, draft + measure
    yield "markers.jpg", bombs.jpeg(70, 70, bombs.jpeg_marker(0xE1, b"") * 300_000), READ, draft


def grid_cases() -> Iterator[Case]:
    for ending in "asc", "bil", "r16":
        for name, width, height, fault in (
            ("wide", 65537, 2, PAST_SIZE),
            ("many", 32769, 32769, PAST_SIZE),
            ("heavy", 32768, 32768, PAST_MEMORY),
        ):

            def write(path: Path, width: int = width, height: int = height) -> None:
                bombs.write_grid(path, width, height)

            # A planet must span 360 degrees, and an upload is one file.
            commands = [each for each in ELEVATION[:-1] if ending == "r16" or not each.startswith("globe")]
            yield f"{name}.{ending}", write, fault, commands
    for name, size in ("vast.raw", 1 << 31), ("heavy.raw", 900_000_000):
        yield name, functools.partial(bombs.write_sparse, size=size), r"The most is \d+ MB", [UPLOAD]


def prepare(command: str, file: str) -> str:
    """Writes what the command needs to reach the file."""
    if command.startswith("tiles"):
        shutil.copy(file, "stored/source/overlay.png")
    if "#" not in command:
        return command
    command, key = command.split("#")
    planet = {"template": "island.png", "legend": "legend.json", "width_km": 20, "cell_m": 100}
    planet |= {"overlay": "overlay.png", "overlay_legend": "overlay-legend.json", key: file}
    source = {"path": file, "elevation_m": [0, 100]}
    Path("own.json").write_text(json.dumps({"source": source} if key == "source" else {"planet": planet}))
    return command + (" --no-open --port 0" if command.startswith("studio") else "")


def files_here() -> set[Path]:
    return set(Path().rglob("*"))


def faults_of(outcome: Outcome, expected: str, left: set[Path]) -> list[str]:
    faults = []
    if outcome.refused != bool(expected) or not re.search(expected, outcome.message, re.DOTALL):
        faults.append(f"it should say {expected!r}, and says {outcome.message[-200:]!r}")
    if expected and left:
        faults.append(f"it left {min(left)}")
    if expected and outcome.peak_mb > MOST_MB:
        faults.append(f"it took over {MOST_MB} MB")
    if not QUICK and outcome.cpu_s > MOST_SECONDS:
        faults.append(f"it took over {MOST_SECONDS} s")
    return faults


def show(name: str, command: str, outcome: Outcome, faults: list[str]) -> None:
    figures = f"{outcome.cpu_s:6.2f} {outcome.wall_s:6.2f} {outcome.peak_mb:5.0f}"
    print(
        f"{figures}  {name:13} {command[:60]}",
        *(f"FAILED: {fault}" for fault in faults),
        sep="\n    ",
        flush=True,
    )


def main() -> int:
    shutil.copytree(EXAMPLE, ".", dirs_exist_ok=True)
    print("   CPU  clock    MB")
    failures = 0
    # Each thread reserves address space, which the cap counts.
    for command in (
        "bake manifest.json --size 129 --out stored --threads 32",
        *(
            []
            if QUICK
            else [
                "generate --size 513 --threads 32",
                "export world --to gltf --window 200 200 64 64",
                "stats world/geology.tif",
            ]
        ),
    ):
        outcome = run(command)
        show("ordinary", command, outcome, [outcome.message] if outcome.refused else [])
        failures += outcome.refused

    refusals = []
    cases = (case for group in (text_cases, size_cases, picture_cases, grid_cases) for case in group())
    for turn, (name, content, expected, commands) in enumerate(cases):
        if isinstance(content, bytes):
            Path(name).write_bytes(content)
        else:
            content(Path(name))
        for command in [commands[turn % len(commands)]] if QUICK else commands:
            ready = prepare(command, name)
            before = files_here()
            outcome = attempt(ready, name)
            left = files_here() - before
            faults = faults_of(outcome, expected, left)
            show(name, command, outcome, faults)
            failures += bool(faults)
            refusals.append(outcome)
            for path in sorted(left, reverse=True):
                path.rmdir() if path.is_dir() else path.unlink()
        Path(name).unlink()
    print(
        f"{len(refusals)} trials, {failures} failed. The most that one took:",
        f"{max(each.cpu_s for each in refusals):.2f} s of CPU,",
        f"{max(each.wall_s for each in refusals):.2f} s by the clock,",
        f"{max(each.peak_mb for each in refusals):.0f} MB.",
    )
    return 1 if failures else 0


if __name__ == "__main__":
    PROGRAM = os.path.abspath(sys.argv[1])
    QUICK = "--quick" in sys.argv
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sys.exit(main())
