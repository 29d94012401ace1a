"""How well runs of one seed at four sizes agree, on the coarsest one's samples. The worst pair counts."""

import itertools

import numpy as np
from product import Heights, generated, geology
from scipy import ndimage

SIZES = (447, 893, 1786, 3571)
SIDE_M = 14280
BLUR_M = 1000


def on_coarsest(height: Heights) -> Heights:
    positions = np.linspace(0, len(height) - 1, SIZES[0])
    return np.asarray(
        ndimage.map_coordinates(height, np.meshgrid(positions, positions, indexing="ij"), order=1)
    )


def valleys(height: Heights) -> Heights:
    """The land less its mean over a square of `BLUR_M`."""
    land = np.maximum(height, 0)
    return np.asarray(land - ndimage.uniform_filter(land, round(BLUR_M / SIDE_M * (SIZES[0] - 1))))


def main() -> None:
    print("seed  peaks m              spread  heights  valleys")
    for seed in (1, 2, 3, 7):
        peaks, grids = [], []
        for size in SIZES:
            with generated("--stage", "fluvial", "--seed", str(seed), "--size", str(size)) as world:
                height = geology(world)
            peaks.append(height.max())
            grids.append(on_coarsest(height))
        land = np.all([grid > 0 for grid in grids], axis=0)
        pairs = list(itertools.combinations(grids, 2))
        heights = min(np.corrcoef(a[land], b[land])[0, 1] for a, b in pairs)
        fine = min(np.corrcoef(valleys(a)[land], valleys(b)[land])[0, 1] for a, b in pairs)
        listed = " ".join(f"{peak:4.0f}" for peak in peaks)
        print(f"{seed:4}  {listed}  {max(peaks) / min(peaks) - 1:6.1%}  {heights:7.4f}  {fine:7.3f}")


if __name__ == "__main__":
    main()
