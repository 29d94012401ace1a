"""Runs the built `thalweg` and reads what it wrote."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "build" / "release" / "thalweg"

Heights = NDArray[np.float64]


@contextmanager
def generated(*arguments: str) -> Iterator[Path]:
    """A world made with these arguments, in a folder that lasts as long as the block."""
    with tempfile.TemporaryDirectory() as folder:
        world = Path(folder, "world")
        subprocess.run([str(BINARY), "generate", "--quiet", "--out", str(world), *arguments], check=True)
        yield world


def run_record(world: Path) -> Any:
    return json.loads((world / "run.json").read_text())


def result_of(*arguments: str) -> Any:
    """Runs a command and returns what it says under --json."""
    output = subprocess.run(
        [str(BINARY), *arguments, "--json", "--quiet"], stdout=subprocess.PIPE, check=True
    )
    return json.loads(output.stdout)


def tiled(world: Path, *arguments: str) -> Any:
    """Makes a world's tiles and returns the run's record, with the seconds of the whole process."""
    start = time.perf_counter()
    run = result_of("tiles", str(world), *arguments)["run"]
    return run | {"seconds": time.perf_counter() - start}


def geology(world: Path) -> Heights:
    gdal.UseExceptions()
    return np.asarray(gdal.Open(str(world / "geology.tif")).ReadAsArray(), dtype=np.float64)
