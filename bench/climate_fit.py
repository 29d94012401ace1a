"""Fits src/climate/constants.hpp to the Earth's Köppen classes, and prints the constants and their score.

    climate_fit.py RELIEF.png KOPPEN.png [all|west|east]

Both maps are equirectangular from 180° W. The relief's metres are its values less 11 000, and the classes'
map is a whole number of times as fine. `west` and `east` fit on one side of 20° E alone, which halves the
land, and start from first guesses, so that the other side's score is held out. `all` goes on from today's.
"""

import ctypes
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal

Array = NDArray[np.float64]
SOURCE = Path(__file__).resolve().parent.parent / "src"
STEPS = 7
CODES = re.findall(r'\{"(\w{0,3})", "', (SOURCE / "climate/classes.cpp").read_text())[:31]

# First guesses, and how far each may stray: by a factor of e to the spread, or by the spread itself.
SCALED = {
    "heat_mixing_w_m2_k": (0.55, 0.3),
    "hadley_mixing": (1.5, 0.6),
    "air_capacity_mj_m2_k": (3, 0.5),
    "land_damping_w_m2_k": (4.5, 0.4),
    "sea_damping_w_m2_k": (16, 0.3),
    "sea_coupling_w_m2_k": (25, 0.5),
    "hadley_m_s": (1.5, 0.5),
    "westerlies_m_s": (5, 0.3),
    "friction_days": (0.8, 0.5),
    "gravity_wave_m_s": (45, 0.5),
    "lift_per_mm_day": (0.012, 0.7),
    "steering_per_km": (0.3, 0.7),
    "upwelling": (1, 0.7),
    "gyre_heat": (1, 0.6),
    "fallout_days": (3.5, 0.6),
    "evaporation_days": (5, 0.5),
    "vapour_mixing_km2_s": (4.4, 0.7),
    "storm_fallout": (1.5, 0.8),
    "monsoon_carry": (0.8, 0.5),
}
SHIFTED = {
    "outgoing_w_m2": (210, 4),
    "polar_albedo": (0.15, 0.05),
    "snow_albedo": (0.15, 0.06),
    "damping_per_c": (0.01, 0.015),
    "dry_warming_c": (4, 2),
    "lapse_c_km": (5.5, 0.6),
    "tropics_deg": (31, 3),
    "rain_belt_swing": (0.8, 0.3),
    "trades_m_s": (3, 1.5),
    "storms_deg": (28, 4),
    "winter_storms": (0.3, 0.4),
    "lift_per_km": (0.05, 0.04),
    "lift_over_land": (0.02, 0.03),
    "deflection": (0.3, 0.5),
    "inversion_per_c": (0.15, 0.15),
    "sun_fallout": (0.5, 0.5),
    "blocking_per_km": (0.3, 0.25),
    "ridge_share": (1, 0.7),
    "shadow_per_km": (0.5, 0.25),
}
TODAY = dict(re.findall(r"float (\w+) = ([-\d.]+)F", (SOURCE / "climate/constants.hpp").read_text()))
NAMES = list(TODAY)

PROBE = """
#include <cstring>
#include "climate/downscale.hpp"
#include "climate/model.hpp"
using namespace thalweg;
Simd thalweg::best_simd_level() { return Simd::scalar; }
extern "C" void probe(const float* heights, int width, int height, const ClimateConstants* constants,
                      const int* pixels, int count, Year* years, unsigned char* classes, float* zonal) {
    Grid<float> relief(width, height);
    std::copy_n(heights, relief.size(), relief.begin());
    const PlanetClimate climate = solve_climate({}, relief, kEarthRadiusM, {}, *constants);
    const Downscaler downscaler({}, climate, relief, *constants);
    Downscaler::Row row = downscaler.row(0);
    for (int i = 0; i < count; ++i) {
        if (pixels[i] / width != row.y) row = downscaler.row(pixels[i] / width);
        years[i] = downscaler.on_land(row, pixels[i] % width);
        classes[i] = koppen_of(years[i]);
    }
    for (const MonthClimate& month : climate.months) {
        const std::vector<float> heat = zonal_means(month.temperature_c), rain = zonal_means(month.rain_mm);
        for (int degree = 0; degree < 180; ++degree) {
            zonal[degree] += heat[degree * heat.size() / 180] / kMonths;
            zonal[180 + degree] += rain[degree * rain.size() / 180];
        }
    }
}
"""


def build_probe(folder: Path) -> ctypes.CDLL:
    (folder / "probe.cpp").write_text(PROBE)
    rooms = ["transport", "heat", "circulation", "rain", "planet_climate", "climate_maps", "classes"]
    sources = [SOURCE / f"climate/{name}.cpp" for name in rooms]
    sources += [SOURCE / "core/math.cpp", SOURCE / "core/buffer.cpp", folder / "probe.cpp"]
    flags = "-std=c++20 -O3 -DNDEBUG -ffp-contract=off -fno-math-errno -fno-trapping-math -fPIC -shared"
    flags += " -fvisibility-inlines-hidden -fno-semantic-interposition -Wl,-z,lazy"
    subprocess.run(["g++", *flags.split(), "-I", SOURCE, *sources, "-o", folder / "probe.so"], check=True)
    return ctypes.CDLL(str(folder / "probe.so"), mode=1)  # Lazily: what the probe never calls is not linked.


def constants_at(strays: Array) -> list[float]:
    return [
        SCALED[name][0] * np.exp(stray * SCALED[name][1])
        if name in SCALED
        else SHIFTED[name][0] + stray * SHIFTED[name][1]
        for name, stray in zip(NAMES, strays)
    ]


def stray_of(name: str, value: float) -> float:
    if name in SCALED:
        return float(np.log(value / SCALED[name][0]) / SCALED[name][1])
    return (value - SHIFTED[name][0]) / SHIFTED[name][1]


def soft(margin: Array) -> Array:
    """A step that a fit can slide along."""
    return np.asarray(0.5 + 0.5 * np.tanh(margin / 2))


def class_errors(heat: Array, rain: Array, codes: NDArray[np.str_]) -> list[Array]:
    """How far each place's year, of shape (months, places), is from its group and from the other letters."""
    group, second, third = codes.T
    mean, hottest, coldest, total = heat.mean(0), heat.max(0), heat.min(0), rain.sum(0)
    halves = rain[3:9], rain[[0, 1, 2, 9, 10, 11]]
    northern = heat[3:9].mean(0) > mean
    summer, winter = np.where(northern, *halves), np.where(northern, *halves[::-1])
    share = summer.sum(0) / total
    limit = np.maximum(20 * mean + 140 * (soft(40 * (share - 0.7)) + soft(40 * (share - 0.3))), 5)
    lack = np.log(limit / total)
    arid, polar = soft(lack / 0.18), soft((10 - hottest) / 0.9)
    tropical, mild = soft((coldest - 18) / 0.9), soft(coldest / 1.35)
    a, b, c, d, e = (group == letter for letter in "ABCDE")
    moist = np.select(
        [a, c, d], [tropical, (1 - polar) * (1 - tropical) * mild, (1 - polar) * (1 - mild)], polar
    )
    letters = [
        (b, second == "W", (lack - np.log(2)) / 0.35, 0.35),
        (b, third == "h", (mean - 18) / 1.5, 0.3),
        (e, second == "F", -hottest / 2, 0.4),
        (c | d, third == "a", (hottest - 22) / 1.5, 0.35),
        (c | d, np.isin(third, ["a", "b"]), (np.sort(heat, 0)[8] - 10) / 1.5, 0.35),
        (a, second == "f", np.log(rain.min(0) / 60) / 0.4, 0.35),
        (a, second != "w", (rain.min(0) - 100 + total / 25) / 15, 0.35),
        (c | d, second == "s", np.log(np.minimum(40, winter.max(0) / 3) / summer.min(0)) / 0.4, 0.8),
        (c | d, second == "w", np.log(summer.max(0) / 10 / winter.min(0)) / 0.4, 0.3),
    ]
    errors = [1 - np.where(b, arid, (1 - arid) * moist)]
    return errors + [weight * (soft(margin) - truth)[where] for where, truth, margin, weight in letters]


def zonal_errors(heat: Array, rain: Array) -> Array:
    """Against round figures for the whole Earth, which keep the climate over the sea honest."""
    out = np.abs(89.5 - np.arange(180))
    area = np.cos(np.radians(out)) / np.cos(np.radians(out)).sum()
    belts = ((0, 10, 1850, 0.08), (18, 32, 750, 0.08), (40, 60, 1000, 0.12))
    return np.array(
        [
            0.02 * (heat @ area - 15.5),
            0.02 * (heat[out < 10].mean() - 26.7),
            0.12 * np.log(rain @ area / 1000),
        ]
        + [weight * np.log(rain[(out > lo) & (out < hi)].mean() / mm) for lo, hi, mm, weight in belts]
    )


class Earth:
    def __init__(self, library: ctypes.CDLL, relief_file: str, koppen_file: str) -> None:
        self.library = library
        self.relief = gdal.Open(relief_file).ReadAsArray().astype(np.float32) - np.float32(11000)
        rows, columns = self.relief.shape
        fine = gdal.Open(koppen_file).ReadAsArray()
        step = len(fine) // rows
        self.truth = fine[step // 2 :: step, step // 2 :: step].ravel()
        self.area = np.repeat(np.sin(np.pi * (np.arange(rows) + 0.5) / rows), columns) * (self.truth > 0)
        west = np.tile(np.arange(columns) < columns * 200 / 360, rows)
        self.parts = {"all": west | ~west, "west": west, "east": ~west}
        self.letters = np.array([list(code.ljust(3)) for code in CODES])

    def solve(
        self, strays: Array, relief: NDArray[np.float32], pixels: NDArray[np.intp]
    ) -> tuple[Array, NDArray[np.uint8], Array]:
        """Each pixel's months and class, and the means of each parallel."""
        constants, places = np.array(constants_at(strays), np.float32), pixels.astype(np.int32)
        years, zonal = np.zeros((len(pixels), 2, 12), np.float32), np.zeros((2, 180), np.float32)
        classes = np.zeros(len(pixels), np.uint8)
        rows, columns = relief.shape
        inputs = (relief.ctypes, columns, rows, constants.ctypes, places.ctypes, len(places))
        self.library.probe(*inputs, years.ctypes, classes.ctypes, zonal.ctypes)
        return years.transpose(1, 2, 0).astype(np.float64, order="C"), classes, zonal.astype(np.float64)

    def supercontinent_errors(self, strays: Array) -> Array:
        """Fitted to the Earth alone, a wide continent is desert from shore to shore, even on the equator."""
        relief = np.full((72, 144), -1, np.float32)
        relief[12:60, 54:90] = 300
        rain = np.log(self.solve(strays, relief, np.flatnonzero(relief > 0))[0][1].sum(0)).reshape(48, 36)
        equator, east_coast, westerlies = rain[22:26].mean(), rain[14, 32:].mean(), rain[3:7].mean()
        return np.asarray(0.12 * np.minimum([equator, east_coast, westerlies] - np.log([1300, 800, 330]), 0))

    def errors(self, strays: Array, pixels: NDArray[np.intp]) -> Array:
        (heat, rain), _, zonal = self.solve(strays, self.relief, pixels)
        places = np.concatenate(class_errors(heat, rain + 0.01, self.letters[self.truth[pixels]]))
        others = [zonal_errors(*zonal), self.supercontinent_errors(strays), 0.012 * strays]
        return np.concatenate([places / np.sqrt(len(pixels)), *others])

    def fit(self, part: str) -> Array:
        """Levenberg and Marquardt's method, on a sample of the land that is even by area."""
        drawn = np.random.default_rng(1).random(self.area.size) < 0.06 * self.area
        pixels = np.flatnonzero(drawn & self.parts[part] & (self.relief.ravel() > 0))
        units = np.eye(len(NAMES))
        strays = np.array([stray_of(name, float(TODAY[name])) if part == "all" else 0.0 for name in NAMES])
        damping = 0.002
        errors = self.errors(strays, pixels)
        for _ in range(STEPS):
            slopes = np.stack([(self.errors(strays + 0.03 * unit, pixels) - errors) / 0.03 for unit in units])
            trials = [(errors, strays, 10 * damping)]
            for held, stride in ((5, 1), (1, 1), (0.2, 1), (1, 2), (0.2, 2)):
                step = np.linalg.solve(slopes @ slopes.T + held * damping * units, slopes @ errors)
                tried = strays - stride * step
                trials.append((self.errors(tried, pixels), tried, held * damping))
            errors, strays, damping = min(trials, key=lambda trial: float(trial[0] @ trial[0]))
        return strays

    def scores(self, strays: Array) -> dict[str, float]:
        pixels = np.flatnonzero(self.relief > 0)
        classes = np.zeros(self.area.size, np.uint8)
        classes[pixels] = self.solve(strays, self.relief, pixels)[1]
        right = self.letters[classes, 0] == self.letters[self.truth, 0]
        return {name: np.average(right, weights=self.area * part) for name, part in self.parts.items()}


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        earth = Earth(build_probe(Path(folder)), sys.argv[1], sys.argv[2])
    for part in sys.argv[3:] or ["all"]:
        strays = earth.fit(part)
        print(", ".join(f"{name} = {value:.4g}" for name, value in zip(NAMES, constants_at(strays))))
        scores = ", ".join(f"{name} {100 * score:.1f} %" for name, score in earth.scores(strays).items())
        print(f"Fitted on {part}, the main groups match on: {scores}", flush=True)


if __name__ == "__main__":
    main()
