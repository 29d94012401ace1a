"""Time and memory of each export of the default world. Each figure is the median of runs that take turns."""

import statistics
from pathlib import Path
from typing import Any

from product import generated, result_of

REPEATS = 3
TARGETS = ("unreal", "unity", "godot", "gltf", "geotiff")


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def main() -> None:
    records: dict[str, list[Any]] = {target: [] for target in TARGETS}
    with generated("--stage", "coast") as world:
        for _ in range(REPEATS):
            for target, runs in records.items():
                runs.append(result_of("export", str(world), "--to", target, "--threads", "2")["run"])
        for target, runs in records.items():
            seconds = statistics.median(run["seconds"] for run in runs)
            memory = statistics.median(run["peak_memory_mb"] for run in runs)
            disk = megabytes(world / "export" / target)
            print(f"{target}: {seconds:.2f} s, {memory:.0f} MB of memory, {disk:.0f} MB of files")


if __name__ == "__main__":
    main()
