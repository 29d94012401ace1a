"""Every parameter at both ends of its range, on a tiny world in which it applies.

Each run must give a world of finite numbers that exports and opens in the runtime, or a clear refusal. Each
parameter must change some file that is no echo of the settings, unless the run says that it has no effect.
The parameters are read from the program, so a new one is tried without a change here.
"""

import argparse
import hashlib
import json
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "painted"
CPU_SECONDS = 15
LONG_CPU_SECONDS = 1800
MEMORY_BYTES = 8 << 30

Settings = dict[str, Any]

# A key of a legend starts with its file; "class" and "mark" stand for the entries under trial.
ISLAND: Settings = {"vertices_per_side": 257, "quad_cm": 1600, "elevation_m": "auto"}
LOWLAND: Settings = {**ISLAND, "quad_cm": 4800, "pipeline.geology_factor": 2, "pipeline.fluvial.peak_m": 200}
PICTURE: Settings = {"source.path": "hill.png", "source.elevation_m": [-50, 400], **ISLAND}
SURVEYED: Settings = {"source.path": "hill.asc"}
GLOBE: Settings = {"command": "globe", "globe.regions": 2000, "globe.map_width": 64}
PLACE: Settings = {"source.kind": "globe", "globe.regions": 2000, "globe.map_width": 256, **ISLAND}
AT: Settings = {**PLACE, "globe.land_share": 0.9, "source.latitude_deg": 36, "source.longitude_deg": 43}
PAINTED: Settings = {
    "planet.template": "island.png",
    "planet.legend": "legend.json",
    "planet.overlay": "overlay.png",
    "planet.overlay_legend": "overlay-legend.json",
    "planet.cell_m": 64,
    "quad_cm": 3200,
}
FLAT: Settings = {**PAINTED, "planet.width_km": 6, "planet.massif_wavelength_km": 1}
ROUND: Settings = {**PAINTED, "planet.circumference_km": 6}
CLASS: Settings = {**FLAT, "class.peak_m": 300, "class.slope_deg": 20}
PHYSICS: Settings = {**FLAT, "class.uplift_mm_yr": 0.5}
LAYER: Settings = {"layers.NAME.weight": 0.8, "layers.NAME.slope_deg": [5, 25]}

# The longest start of a key chooses the world in which it is tried.
CONTEXTS: dict[str, Settings] = {
    "": ISLAND,
    "level": {**ISLAND, "export": "unreal"},
    "streaming_grid_components": {**ISLAND, "export": "unreal"},
    "source.": PICTURE,
    "source.kind": ISLAND,
    "source.height_unit": SURVEYED,
    "source.voids": SURVEYED,
    "source.uplift_mm_yr": {**SURVEYED, "source.erode_yr": 30000},
    "source.erode_yr": SURVEYED,
    "source.latitude_deg": AT,
    "source.longitude_deg": AT,
    "source.extent_km": PLACE,
    "planet.": FLAT,
    "planet.cell_m": {**FLAT, "planet.width_km": 0.1, "pipeline.fluvial.diffusion_m2_yr": 0},
    "planet.circumference_km": ROUND,
    "planet.fault_grain_km": {**CLASS, "class.faults.per_1000km2": 2000},
    "globe.": GLOBE,
    "climate.": {**ISLAND, "climate.latitude_deg": 45},
    "pipeline.volcanoes.": {**ISLAND, "pipeline.volcanoes.count": 2},
    "pipeline.plateau.": {**ISLAND, "pipeline.plateau.height_m": 150},
    "pipeline.glaciers.": {**ISLAND, "pipeline.glaciers.grade": 1},
    "pipeline.water.lakes": LOWLAND,
    "pipeline.build_zones.": LOWLAND,
    "layers.": {**ISLAND, **LAYER},
    "layers.NAME.moisture": {**ISLAND, **LAYER, "climate.latitude_deg": 45},
    "layers.NAME.only_on": {**FLAT, **LAYER},
    "layers.NAME.also_on": {**FLAT, **LAYER, "layers.NAME.height_m": [0, 10]},
    "legend.": {**FLAT, "planet.template": "smudged.png"},
    "class.": CLASS,
    "class.stroke": FLAT,
    "class.derived": {**ROUND, "planet.template": "capped.png"},
    "class.sea": FLAT,
    "class.depth_m": {**FLAT, "class.sea": True},
    "class.uplift_mm_yr": PHYSICS,
    "class.k_mult": PHYSICS,
    "class.coastal_floor": {**CLASS, "class.coastal_plain_km": 2},
    "class.massif.": {**CLASS, "class.massif.fraction": 0.4},
    "class.faults.": {**CLASS, "class.faults.per_1000km2": 2000},
    "class.crater.": {**PHYSICS, "class.crater.rim_m": 100, "planet.template": "capped.png"},
    "marks.": {**FLAT, "planet.overlay": "smudged.png"},
    "mark.": FLAT,
}

# What to try for the keys that have no range.
TEXTS: dict[str, list[Any]] = {
    "seed": [-(2**63), 2**63 - 1],
    "level": ["", "Île 2"],
    "source.path": ["", "hill.asc"],
    "planet.template": ["", "capped.png"],
    "planet.legend": ["", "other-legend.json"],
    "planet.overlay": ["", "capped.png"],
    "planet.overlay_legend": ["", "other-marks.json"],
    "planet.palette": ["", "palette.json"],
    "layers.NAME.only_on": ["", "hills"],
    "layers.NAME.also_on": ["", "hills"],
    "class.name": ["", "Côte"],
    "class.color": ["#000000", "#ffffff"],
    "mark.name": ["", "Côte"],
    "mark.color": ["#000000", "#ffffff"],
}

# A value within the range, for keys whose ends are refused or change nothing.
MIDDLES: Settings = {
    "size": 129,
    "source.erode_yr": 30000,
    "source.latitude_deg": 36.5,
    "source.longitude_deg": 43.5,
    "globe.regions": 4000,
    "globe.map_width": 128,
}

# These ask for minutes of honest work at their upper end, which only --long waits for.
LONG = {"globe.regions", "globe.map_width", "source.erode_yr"}

# Several ends at once are tried on each kind of source, but not of keys that multiply the work.
ERODED: Settings = {**SURVEYED, "source.erode_yr": 30000, "source.coast": True, "source.detail": True}
SOURCES = [
    ISLAND,
    CLASS,
    {**CLASS, "climate.latitude_deg": 45},
    ERODED,
    PLACE,
    {**ISLAND, "source.kind": "block"},
]
MIXED = ("pipeline.", "climate.", "sea_level_m", "spawn_pad_m")
WORK = ("geology_factor", ".steps", ".dt_yr", ".droplets", ".lifetime", "_passes", "diffusion_m2_yr")
ENDS_IN_A_MIX = 8

TABLES = {"A class": "class.", "Beside `classes`": "legend.", "A mark": "mark.", "Beside `marks`": "marks."}
# These hold the settings, a fingerprint of them, or a time.
ECHOES = re.compile(r"(manifest|run|export|chunks)\.json|report\.html|\.thalweg|runtime/(?!paths)|source/")


@dataclass
class Parameter:
    key: str
    values: list[Any]

    def context(self) -> Settings:
        return CONTEXTS[max(filter(self.key.startswith, CONTEXTS), key=len)]


@dataclass
class Outcome:
    fault: str = ""
    refusal: str = ""
    notes: str = ""
    files: dict[str, str] = field(default_factory=dict)

    def verdict(self, tried: str) -> tuple[str, str]:
        kind = "FAULT" if self.fault else "refused" if self.refusal else "world"
        return kind, f"{tried}: {self.fault or self.refusal}"


def ends_of(key: str, takes: str) -> list[Any]:
    if key in TEXTS:
        return TEXTS[key]
    if takes == "true or false":
        return [False, True]
    if takes.startswith("one of"):
        return re.findall(r'"([^"]*)"', takes)
    bounds = re.search(r"from (\S+) to ([^\s,]+)", takes)
    if not bounds:
        sys.exit(f"{key} takes {takes}. List some values for it in TEXTS.")
    low, high = (int(end) if end.is_integer() else end for end in map(float, bounds.groups()))
    if takes.startswith("[low, high]") or "list" in takes:
        return [[low, low], [low, high], [high, high]]
    return [low, high]


def declared(program: Path) -> Iterator[Parameter]:
    prefix = ""
    for line in subprocess.check_output([program, "schema", "--markdown"], text=True).splitlines():
        if line.startswith("### "):
            title = line.removeprefix("### ")
            prefix = TABLES.get(title, "" if title == "Top level" else title.strip("`") + ".")
        elif line.startswith("| `"):
            name, _, _, takes = (cell.strip() for cell in line.split("|")[1:5])
            key = prefix + name.strip("`")
            yield Parameter(key, ends_of(key, takes))


def mix(parameters: list[Parameter], number: int) -> Settings:
    draw = random.Random(number)
    offered = [each for each in parameters if each.key.startswith(MIXED) and not each.key.endswith(WORK)]
    ends = {each.key: draw.choice(each.values) for each in draw.sample(offered, ENDS_IN_A_MIX)}
    return {**SOURCES[number % len(SOURCES)], "seed": number, **ends}


def read_example(name: str) -> Any:
    return json.loads(re.sub(r"//.*", "", (EXAMPLE / name).read_text()))


def write_picture(path: Path, bands: Any, kind: int) -> None:
    picture = gdal.GetDriverByName("MEM").Create("", bands.shape[2], bands.shape[1], len(bands), kind)
    picture.WriteArray(bands)
    gdal.GetDriverByName("PNG").CreateCopy(str(path), picture)


def write_inputs(folder: Path) -> None:
    for name in ("island.png", "overlay.png"):
        shutil.copy(EXAMPLE / name, folder)
    y, x = np.mgrid[0:70, 0:70]
    hill = np.clip(1 - np.hypot(x - 30, y - 38) / 40 + 0.08 * np.sin(x / 3) * np.cos(y / 4), 0, 1)
    write_picture(folder / "hill.png", (65535 * hill[None]).astype(np.uint16), gdal.GDT_UInt16)
    heading = "ncols 70\nnrows 70\nxllcorner 0\nyllcorner 0\ncellsize 30\nNODATA_value -9999"
    np.savetxt(folder / "hill.asc", np.where(x > 60, -9999, 400 * hill), "%.2f", header=heading, comments="")

    # An island of the example's colours, under a cap in the colour of its outlines.
    colours = np.array([[0x2F, 0x5F, 0x9E], [0x4C, 0x8A, 0x4A], [0x10, 0x10, 0x10]], np.uint8)
    classes = np.where(y < 8, 2, hill > 0.5)
    write_picture(folder / "capped.png", colours[classes].transpose(2, 0, 1).copy(), gdal.GDT_Byte)
    colours[1] += 12
    write_picture(folder / "smudged.png", colours[classes].transpose(2, 0, 1).copy(), gdal.GDT_Byte)
    legend, marks = read_example("legend.json"), read_example("overlay-legend.json")
    legend["classes"][0]["depth_m"] = 50
    marks["marks"].reverse()
    (folder / "other-legend.json").write_text(json.dumps(legend))
    (folder / "other-marks.json").write_text(json.dumps(marks))
    (folder / "palette.json").write_text('{"land_top_m": 5000}')


def write_settings(folder: Path, settings: Settings) -> None:
    manifest: Settings = {}
    legend, marks = read_example("legend.json"), read_example("overlay-legend.json")
    hills = next(entry for entry in legend["classes"] if entry["name"] == "hills")
    for key in set(hills) - {"name", "color"}:
        del hills[key]
    legend["classes"].append({"name": "outline", "color": "#101010", "stroke": True})
    mark = marks["marks"][-1 if "mark.coast_jitter" in settings else 0]
    roots = {"class": hills, "legend": legend, "mark": mark, "marks": marks}
    for key, value in settings.items():
        *groups, name = key.split(".")
        block = roots[groups.pop(0)] if groups and groups[0] in roots else manifest
        for group in groups:
            block = block.setdefault(group, {})
        block[name] = value
    for name, document in (("manifest", manifest), ("legend", legend), ("overlay-legend", marks)):
        (folder / f"{name}.json").write_text(json.dumps(document))


def is_finite(file: Path) -> bool:
    if file.suffix == ".tif":
        return bool(np.isfinite(gdal.Open(str(file)).ReadAsArray()).all())
    if file.suffix in (".json", ".geojson", ".html", ".md"):
        text = re.sub(r"base64,[^\"')]*", "", file.read_text())
        return not re.search(r"\b(nan|inf)\b", text, re.IGNORECASE)
    return True


class Bench:
    def __init__(self, program: Path, inputs: Path, cpu_seconds: int) -> None:
        self.program = program
        self.inputs = inputs
        self.limits = [f"--cpu={cpu_seconds}:{cpu_seconds + 1}", f"--data={MEMORY_BYTES}", "--core=0"]
        self.remembered = cache(lambda text: self.make(json.loads(text)))

    def run(self, folder: Path, *words: str) -> Outcome:
        command = ["prlimit", *self.limits, str(self.program), *words, "--threads", "1"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode == 0:
            return Outcome(notes=done.stderr)
        if done.returncode < 0:
            name = signal.Signals(-done.returncode).name
            return Outcome(fault=f"{words[0]} " + ("hangs" if name == "SIGXCPU" else f"dies of {name}"))
        message = done.stderr.strip().splitlines()[-1]
        # A clear one is our own, and comes before the memory has run out.
        clear = message.startswith("error: ") and not re.search(r"::|out of memory|\bnan\b", message)
        return Outcome(refusal=message) if clear else Outcome(fault=f"{words[0]} says: {message}")

    def use(self, folder: Path, target: str) -> str:
        """Reads the world as an engine and as a game would. Returns a fault, if any."""
        meta = json.loads((folder / "out" / "meta.json").read_text())
        if meta.get("stage") not in ("coast", "detail"):
            return ""
        middle = [str(int(meta["cell_m"] * meta[side] / 128)) for side in ("width", "height")]
        for words in (
            ["export", "out", "--to", target, "--scatter", "none"],
            ["chunks", "out", "--window", *middle, "1", "1", "--out", "out/chunks"],
        ):
            outcome = self.run(folder, *words)
            if outcome.fault or outcome.refusal:
                return outcome.fault or f"{words[0]} refuses the world: {outcome.refusal}"
        return ""

    def make(self, given: Settings) -> Outcome:
        settings = dict(given)
        command, target = settings.pop("command", "generate"), settings.pop("export", "geotiff")
        with tempfile.TemporaryDirectory(dir=self.inputs.parent) as name:
            folder = Path(shutil.copytree(self.inputs, name, dirs_exist_ok=True))
            write_settings(folder, settings)
            outcome = self.run(folder, command, "manifest.json", "--out", "out")
            if outcome.fault or outcome.refusal:
                return outcome
            outcome.fault = self.use(folder, target)
            outcome.files["notes"] = "".join(re.findall(r"note: (?!.* no effect).*", outcome.notes))
            for file in filter(Path.is_file, (folder / "out").rglob("*")):
                inside = str(file.relative_to(folder / "out"))
                if not is_finite(file):
                    outcome.fault = f"{inside} holds a NaN or an infinity"
                if not ECHOES.search(inside) and inside != "meta.json":
                    outcome.files[inside] = hashlib.sha256(file.read_bytes()).hexdigest()
            return outcome

    def judge_mix(self, settings: Settings) -> list[tuple[str, str]]:
        return [self.make(settings).verdict(json.dumps(settings))]

    def judge(self, parameter: Parameter) -> list[tuple[str, str]]:
        """A verdict for each value, and one more if the parameter does nothing."""
        key, context = parameter.key, parameter.context()
        verdicts, worlds = [], []
        for value in parameter.values:
            outcome = self.make({**context, key: value})
            verdicts.append(outcome.verdict(f"{key} = {json.dumps(value)}"))
            worlds += [outcome] if outcome.files else []
        if all(world.files == worlds[0].files for world in worlds):
            usual = self.remembered(json.dumps(context))
            if worlds and re.search(rf"{re.escape(key)}.* no effect", worlds[-1].notes):
                verdicts.append(("needless", f"{key}: the run says so"))
            elif not worlds or usual.files in ({}, worlds[0].files):
                verdicts.append(("FAULT", f"{key} changes nothing"))
        return verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", nargs="*", default=[""], help="just the keys that start so")
    parser.add_argument("--program", type=Path, required=True)
    parser.add_argument("--long", action="store_true", help="also the ends that take minutes")
    parser.add_argument("--sample", type=int, help="just this many parameters, chosen by a fixed seed")
    parser.add_argument(
        "--mixes", type=int, help="worlds with several ends at once (default: 120 of all keys)"
    )
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    gdal.UseExceptions()

    program = arguments.program.resolve()
    everything = list(declared(program))
    parameters = [each for each in everything if each.key.startswith(tuple(arguments.keys))]
    if arguments.sample:
        # A new parameter displaces one of the sample at most.
        parameters.sort(key=lambda each: random.Random(each.key).random())
        del parameters[arguments.sample :]
    if arguments.mixes is None:
        arguments.mixes = 120 if len(parameters) == len(everything) else 0
    mixes = [mix(everything, number) for number in range(arguments.mixes)]
    tally: Counter[str] = Counter()
    for parameter in parameters:
        if parameter.key in LONG and not arguments.long:
            print(f"skipped   {parameter.key} = {parameter.values.pop()}: give --long")
        if parameter.key in MIDDLES:
            parameter.values.append(MIDDLES[parameter.key])

    with tempfile.TemporaryDirectory(prefix="thalweg-parameters-") as name:
        inputs = Path(name) / "inputs"
        inputs.mkdir()
        write_inputs(inputs)
        bench = Bench(program, inputs, LONG_CPU_SECONDS if arguments.long else CPU_SECONDS)
        if bench.remembered(json.dumps(ISLAND)).files != bench.make({**ISLAND, "source.smoothing": 9}).files:
            sys.exit("An idle setting changes some file, so every parameter would pass. Add it to ECHOES.")
        with ThreadPoolExecutor(arguments.jobs) as pool:
            for verdicts in chain(pool.map(bench.judge, parameters), pool.map(bench.judge_mix, mixes)):
                for kind, text in verdicts:
                    tally[kind] += 1
                    if kind != "world":
                        print(f"{kind:9} {text}", flush=True)
    print(
        f"{len(parameters)} parameters and {len(mixes)} mixes: {tally['world']} worlds, {tally['refused']} refusals, "
        f"{tally['FAULT']} faults."
    )
    sys.exit(1 if tally["FAULT"] or not tally else 0)


if __name__ == "__main__":
    main()
