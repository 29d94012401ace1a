"""Solve the block problem with Thalweg and with fastscapelib-fortran, one thread each, and print the ratio."""

import argparse
import json
import os
import statistics
import subprocess

import numpy as np
from product import ROOT, Heights, generated, geology, run_record

CELL_M = 8.0
REPEATS = 3


def slope_area_line(height: Heights) -> tuple[float, float]:
    """Concavity, and the slope at one hectare, of the steepest-descent channels that drain at least that."""
    side = len(height)
    inner = np.arange(side * side).reshape(side, side)[1:-1, 1:-1].ravel()
    flat = height.ravel()
    slope = np.zeros(flat.size)
    receiver = np.arange(flat.size)
    for dy, dx in ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)):
        beside = inner + dy * side + dx
        fall = (flat[inner] - flat[beside]) / (CELL_M * np.hypot(dx, dy))
        steeper = fall > slope[inner]
        slope[inner[steeper]] = fall[steeper]
        receiver[inner[steeper]] = beside[steeper]
    hectares = np.full(flat.size, CELL_M**2 / 1e4)
    for cell in np.argsort(-flat):
        if slope[cell] > 0:
            hectares[receiver[cell]] += hectares[cell]
    channel = (hectares >= 1) & (slope > 0)
    gradient, intercept = np.polyfit(np.log(hectares[channel]), np.log(slope[channel]), 1)
    return float(-gradient), float(np.exp(intercept))


def solve_with_peer(side: int, steps: int) -> tuple[float, Heights]:
    problem = {"side": side, "cell_m": CELL_M, "steps": steps, "seed": 7, "uplift_mm_yr": 0.25}
    problem |= {"dt_yr": 1500, "k": 5e-5, "m": 0.5, "n": 1, "diffusion_m2_yr": 0.005}
    output = subprocess.run(
        [ROOT / "build/peer/bin/python", ROOT / "bench/fastscape_block.py", json.dumps(problem)],
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
        check=True,
    )
    result = json.loads(output.stdout)
    return result["seconds"], np.array(result["height_m"]).reshape(side, side)


def solve_with_thalweg(side: int, steps: int, receivers: int) -> tuple[float, Heights]:
    """The median time, which includes the first flood, and the heights."""
    arguments = [str(ROOT / "examples/block.json"), "--stage", "fluvial", "--threads", "1"]
    arguments += ["--set", f"vertices_per_side={side}", "--set", f"pipeline.fluvial.steps={steps}"]
    arguments += ["--set", f"pipeline.fluvial.receivers={receivers}"]
    seconds = []
    for _ in range(REPEATS):
        with generated(*arguments) as world:
            seconds.append(run_record(world)["stages"]["fluvial"]["seconds"])
            height = geology(world)
    return statistics.median(seconds), height


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=1025)
    parser.add_argument("--steps", type=int, default=200)
    side, steps = (vars(parser.parse_args())[key] for key in ("side", "steps"))

    results = {
        "fastscapelib-fortran": solve_with_peer(side, steps),
        "Thalweg, one receiver": solve_with_thalweg(side, steps, 1),
        "Thalweg, two receivers": solve_with_thalweg(side, steps, 2),
    }
    peer_seconds = results["fastscapelib-fortran"][0]
    print(f"{'':23} seconds  ns/cell/step  times as fast  mean m  concavity  slope at 1 ha")
    for name, (seconds, height) in results.items():
        concavity, slope = slope_area_line(height)
        print(
            f"{name:23} {seconds:7.2f} {seconds * 1e9 / (side * side * steps):13.1f} "
            f"{peer_seconds / seconds:14.1f} {height.mean():7.2f} {concavity:10.3f} {slope:14.4f}"
        )


if __name__ == "__main__":
    main()
