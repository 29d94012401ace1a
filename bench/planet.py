"""Time and memory of `plan`, `bake` and `tiles` on one painted world."""

import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from product import geology, result_of, tiled

TILE_CELLS = 2500


def report(name: str, runs: list[Any]) -> None:
    seconds = statistics.median(run["seconds"] for run in runs)
    print(f"{name}: {seconds:.2f} s, {max(run['peak_memory_mb'] for run in runs):.0f} MB")
    print("   ", ", ".join(f"{key} {stage['seconds']:.2f}" for key, stage in runs[-1]["stages"].items()))


def highest_tile(world: Path, factor: float, cells: int) -> str:
    """The tile with the greatest mean height above the sea, which is the most work."""
    land = np.maximum(geology(world), 0)
    side = round(cells / factor)
    sums = np.add.reduceat(
        np.add.reduceat(land, range(0, land.shape[0], side)), range(0, land.shape[1], side), 1
    )
    row, column = np.unravel_index(np.argmax(sums), sums.shape)
    return f"{column},{row}"


def main(manifest: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        report("plan", [result_of("plan", manifest, "--out", f"{folder}/plan")["run"] for _ in range(3)])
        world = Path(folder, "world")
        baked = result_of("bake", manifest, "--out", str(world))
        report("bake", [baked["run"]])
        for cells in (TILE_CELLS, round(TILE_CELLS * 10**0.5)):
            tile = highest_tile(world, baked["geology"]["cell_m"] / baked["final"]["cell_m"], cells)
            one = ["--tile-cells", str(cells), "--only", tile, "--out"]
            runs = [tiled(world, *one, f"{folder}/tile_{cells}_{run}") for run in range(3)]
            report(f"tile {tile} of {cells} cells a side", runs)
        report("all tiles", [tiled(world, "--tile-cells", str(TILE_CELLS))])


if __name__ == "__main__":
    main(sys.argv[1])
