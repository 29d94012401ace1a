"""Time and memory of whole commands. Each figure is the median of runs that take turns."""

import statistics
import time
from typing import Any

from product import generated, run_record, tiled

REPEATS = 3
CASES = {
    "fluvial, 1 thread": ["--stage", "fluvial", "--threads", "1"],
    "fluvial": ["--stage", "fluvial", "--threads", "2"],
    "fluvial, 10 x the cells": ["--stage", "fluvial", "--threads", "2", "--size", "5648"],
    "whole world": ["--threads", "2"],
    "whole world, a tenth of the samples": ["--threads", "2", "--size", "2258"],
    "whole world, --size 1009": ["--threads", "2", "--size", "1009"],
}


def main() -> None:
    records: dict[str, list[Any]] = {name: [] for name in CASES}
    for _ in range(REPEATS):
        for name, arguments in CASES.items():
            start = time.perf_counter()
            with generated(*arguments) as world:
                # run.json is written before the world is flushed and moved into place.
                records[name].append(run_record(world) | {"seconds": time.perf_counter() - start})

    figures = {}
    for name, runs in records.items():
        stages = {
            key: statistics.median(run["stages"][key]["seconds"] for run in runs) for key in runs[0]["stages"]
        }
        seconds = statistics.median(run["seconds"] for run in runs)
        memory = statistics.median(run["peak_memory_mb"] for run in runs)
        figures[name] = (stages["fluvial"], seconds, memory)
        print(f"{name}: {seconds:.2f} s, {memory:.0f} MB")
        print("   ", ", ".join(f"{key} {value:.2f}" for key, value in stages.items()))

    solve, seconds, memory = figures["fluvial"]
    print(f"Two threads solve {figures['fluvial, 1 thread'][0] / solve:.2f} times as fast as one.")
    large = figures["fluvial, 10 x the cells"]
    print(
        f"Ten times the cells take {large[0] / solve:.1f} times as long to solve, "
        f"{large[1] / seconds:.1f} times as long in all, and {large[2] / memory:.1f} times the memory."
    )
    _, seconds, memory = figures["whole world, a tenth of the samples"]
    large = figures["whole world"]
    print(
        f"A whole world of ten times the samples takes {large[1] / seconds:.1f} times as long, "
        f"and {large[2] / memory:.1f} times the memory."
    )

    for side in (565, 1786):
        with generated("--stage", "coast", "--size", str(side)) as world:
            run = tiled(world)
        print(f"tiles, {4 * side - 3} samples a side: {run['seconds']:.2f} s, {run['peak_memory_mb']:.0f} MB")


if __name__ == "__main__":
    main()
