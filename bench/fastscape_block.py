"""Solve the block problem with fastscapelib-fortran and print one JSON object.

Runs in the peer's own environment; peer.py starts it. The argument is the problem, as JSON.
"""

import json
import sys
import time

import fastscapelib_fortran as fs  # type: ignore[import-not-found]
import numpy as np

SINGLE_RECEIVER = -2.0
EVERY_EDGE_FIXED = 1111


def main() -> None:
    problem = json.loads(sys.argv[1])
    side: int = problem["side"]
    extent_m: float = (side - 1) * problem["cell_m"]

    height = np.random.default_rng(problem["seed"]).random((side, side))
    uplift = np.full((side, side), problem["uplift_mm_yr"] / 1000)
    for grid in (height, uplift):
        grid[[0, -1], :] = grid[:, [0, -1]] = 0

    fs.fastscape_init()
    fs.fastscape_set_nx_ny(side, side)
    fs.fastscape_setup()
    fs.fastscape_set_xl_yl(extent_m, extent_m)
    fs.fastscape_set_dt(problem["dt_yr"])
    fs.fastscape_set_bc(EVERY_EDGE_FIXED)
    fs.fastscape_init_h(height.ravel())
    fs.fastscape_set_u(uplift.ravel())
    k = np.full(side * side, problem["k"])
    diffusion = np.full(side * side, problem["diffusion_m2_yr"])
    # -1 gives sediment the properties of rock; the two zeros turn deposition off.
    fs.fastscape_set_erosional_parameters(
        k, -1.0, problem["m"], problem["n"], diffusion, -1.0, 0.0, 0.0, SINGLE_RECEIVER
    )

    start = time.perf_counter()
    for _ in range(problem["steps"]):
        fs.fastscape_execute_step()
    seconds = time.perf_counter() - start

    print(json.dumps({"seconds": seconds, "height_m": fs.fastscapecontext.h.tolist()}))


if __name__ == "__main__":
    main()
