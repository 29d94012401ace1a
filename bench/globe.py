"""Time and memory of `globe`, whether a seed is one planet at any resolution, and its climate on the Earth.

usage: globe.py [RELIEF KOPPEN]

RELIEF is the Earth as a 16-bit PNG whose values are metres plus 11 000, and KOPPEN its classes as indices.
"""

import itertools
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal
from product import result_of

REPEATS = 3
CASES = [(10_000, False), (204_000, True), (640_000, False), (6_400_000, False)]
RESOLUTIONS = (10_000, 50_000, 200_000, 640_000)
# The first index of each main group, A to E.
GROUPS = (1, 4, 8, 17, 29)


def read(path: Path) -> NDArray[Any]:
    return np.asarray(gdal.Open(str(path)).ReadAsArray())


def share_by_area(holds: NDArray[np.bool_], among: NDArray[np.bool_]) -> float:
    rows = holds.shape[0]
    area = np.sin((np.arange(rows) + 0.5) * np.pi / rows)[:, None] * among
    return float((area * holds).sum() / area.sum())


def measure_costs(out: Path) -> None:
    for regions, climate in CASES:
        arguments = ["--regions", str(regions), "--threads", "2", *([] if climate else ["--no-climate"])]
        runs = [result_of("globe", "--out", str(out), *arguments)["run"] for _ in range(REPEATS)]
        compute, whole, memory = (
            statistics.median(run[key] for run in runs)
            for key in ("compute_seconds", "seconds", "peak_memory_mb")
        )
        name = f"{regions} regions{' with climate' if climate else ''}"
        print(f"{name}: {compute:.3f} s to compute, {whole:.2f} s in all, {memory:.0f} MB")
        print("   ", ", ".join(f"{key} {stage['seconds']:.3f}" for key, stage in runs[-1]["stages"].items()))


def measure_agreement(out: Path) -> None:
    for seed in (1, 2, 3):
        lands = []
        for regions in RESOLUTIONS:
            arguments = ["--seed", str(seed), "--regions", str(regions), "--no-climate", "--size", "1080"]
            result_of("globe", "--out", str(out), *arguments)
            lands.append(read(out / "elevation.tif") > 0)
        least = min(share_by_area(a == b, np.ones_like(a)) for a, b in itertools.combinations(lands, 2))
        print(f"seed {seed}: any two resolutions agree on land or sea over {least:.1%} of the area or more")


def measure_climate(out: Path, relief: Path, koppen: Path) -> None:
    truth = np.digitize(read(koppen), GROUPS)
    heights = read(relief)
    turned = out.with_name("turned.png")
    for degrees in (0, 37, 90, 180, 251):
        columns = round(degrees * heights.shape[1] / 360)
        image = gdal.GetDriverByName("MEM").Create("", heights.shape[1], heights.shape[0], 1, gdal.GDT_UInt16)
        image.WriteArray(np.roll(heights, columns, axis=1))
        gdal.GetDriverByName("PNG").CreateCopy(str(turned), image).FlushCache()
        result_of(
            "globe", "--out", str(out), "--source-file", str(turned), "--source-elevation", "-11000", "54535"
        )
        found = np.digitize(np.roll(read(out / "koppen.png"), -columns, axis=1), GROUPS)
        nearest = (
            ((np.arange(n) + 0.5) * m / n).astype(int) for n, m in zip(truth.shape, found.shape, strict=True)
        )
        found = found[np.ix_(*nearest)]
        both = share_by_area(found == truth, (truth > 0) & (found > 0))
        every = share_by_area(found == truth, truth > 0)
        print(
            f"The Earth turned by {degrees}°: the main Köppen groups match on {both:.1%} of what is land on "
            f"both maps, and {every:.1%} of the reference's land"
        )


def main(earth: list[str]) -> None:
    gdal.UseExceptions()
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "globe")
        measure_costs(out)
        measure_agreement(out)
        if earth:
            measure_climate(out, Path(earth[0]), Path(earth[1]))
        else:
            print("The Earth's climate was not scored: set EARTH_RELIEF and EARTH_KOPPEN.")


if __name__ == "__main__":
    main(sys.argv[1:])
