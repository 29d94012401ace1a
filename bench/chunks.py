"""The runtime on one thread: chunks and their hot loops, first answers, rays, and crossing a planet."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from product import BINARY, generated, result_of

PRESETS = ("default", "fjords", "desert")
# Samples a side, for a tenth of the presets' area.
TENTH_SIDE = 2259


def measure(title: str, mode: str, *worlds: Path) -> None:
    print(f"-- {title}", flush=True)
    subprocess.run([BINARY.with_name("thalweg_bench_chunks"), mode, *worlds], check=True)


def main() -> None:
    with ExitStack() as stack:
        worlds = [stack.enter_context(generated("--preset", preset)) for preset in PRESETS]
        measure(", ".join(PRESETS), "chunks", *worlds)
        tenth = stack.enter_context(generated("--set", f"vertices_per_side={TENTH_SIDE}"))
        measure("default at a tenth of the area", "chunks", tenth)
        print("-- default: the hot loops", flush=True)
        subprocess.run([BINARY.with_name("thalweg_bench_chunk_loops"), worlds[0]], check=True)
        measure("default, with stored heights", "first", worlds[0])
        measure("default, with stored heights", "rays", worlds[0])
    with generated("--stage", "coast") as bare:
        measure("default, a bare bake", "first", bare)
    with tempfile.TemporaryDirectory() as folder:
        planet = Path(folder, "planet")
        result_of("bake", sys.argv[1], "--out", str(planet))
        measure("the planet, a bare bake", "first", planet)
        measure("the planet, a bare bake", "cross", planet)


if __name__ == "__main__":
    main()
