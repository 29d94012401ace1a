"""How near a painted class comes to what its legend states."""

import json
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal
from product import geology, result_of

CELL_M = 8
PIXELS = 512
SEEDS = (11, 12)
PICTURED = ((100, 5), (300, 14), (400, 25), (700, 27), (1500, 30))
UPLIFTS_MM_YR = (0.012, 0.045, 0.08, 0.25)


def baked(land: NDArray[np.bool_], width_km: float, keys: dict[str, float], seed: int) -> tuple[float, float]:
    """The peak and median slope of a painting that has one class of land."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sheet = gdal.GetDriverByName("MEM").Create("", PIXELS, PIXELS)
        sheet.WriteArray(land.astype(np.uint8) * 255)
        gdal.GetDriverByName("PNG").CreateCopy(str(folder / "map.png"), sheet)
        classes: list[dict[str, object]] = [
            {"name": "sea", "color": "#000000", "sea": True},
            {"name": "land", "color": "#ffffff", **keys},
        ]
        (folder / "legend.json").write_text(json.dumps({"classes": classes}))
        planet = {"template": "map.png", "legend": "legend.json", "width_km": width_km, "cell_m": CELL_M}
        (folder / "manifest.json").write_text(json.dumps({"seed": seed, "planet": planet}))
        result_of("bake", str(folder / "manifest.json"), "--out", str(folder / "world"))
        heights = geology(folder / "world")
    slopes = np.degrees(np.arctan(np.hypot(*np.gradient(heights, CELL_M))))
    return float(np.percentile(heights[heights > 0], 99.5)), float(np.median(slopes[heights > 0]))


def main() -> None:
    y, x = np.indices((PIXELS, PIXELS)) / PIXELS - 0.5
    for peak_m, slope_deg in PICTURED:
        keys = {"peak_m": float(peak_m), "slope_deg": float(slope_deg)}
        runs = [baked(np.hypot(x, y) < 0.4, 20, keys, seed) for seed in SEEDS]
        print(
            f"16 km island, {peak_m} m at {slope_deg}°:", ", ".join(f"{h:.0f} m at {s:.1f}°" for h, s in runs)
        )
    for uplift in UPLIFTS_MM_YR:
        runs = [baked(x > -0.48, 4.8, {"uplift_mm_yr": uplift}, seed) for seed in SEEDS]
        print(f"600 cells with one coast, {uplift} mm/yr:", ", ".join(f"{s:.2f}°" for _, s in runs))


if __name__ == "__main__":
    main()
