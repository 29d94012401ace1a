"""The studio's server: opening, a stroke's first picture, and the preview's valleys against a bake's.

It paints a 14 km island, and then works on a copy of the given manifest's folder. The page is not timed.
"""

import http.client
import json
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from product import BINARY, Heights
from scipy import signal

PICTURE_SIDE = 1024
STROKES = 5


def disc(x: int, y: int, radius: int, byte: int) -> bytes:
    """As the page sends pixels: here, a rectangle for each row."""
    out = bytearray()
    for row in range(1 - radius, radius):
        half = int((radius**2 - row**2) ** 0.5)
        for value in (x - half, y + row, 2 * half, 1, byte, 2 * half):
            while value > 127:
                out.append(value & 127 | 128)
                value >>= 7
            out.append(value)
    return bytes(out)


class Studio:
    def __init__(self, target: Path) -> None:
        self.process = subprocess.Popen(
            [BINARY, "studio", target, "--port", "0", "--no-open", "--quiet"],
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self.process.stdout
        self.address = urlsplit(self.process.stdout.readline().strip())
        self.events = self.open("events")
        self.status: Any = None

    def open(self, route: str, body: bytes | None = None) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection(self.address.netloc)
        cookie = f"thalweg{self.address.port}={self.address.query.removeprefix('token=')}"
        connection.request("GET" if body is None else "POST", f"/api/{route}", body, {"Cookie": cookie})
        return connection.getresponse()

    def ask(self, route: str, body: bytes | None = None) -> Any:
        return json.load(self.open(route, body))

    def wait(self, holds: Callable[[Any], bool]) -> None:
        while self.status is None or not holds(self.status):
            line = self.events.readline()
            if not line:
                raise RuntimeError("the studio has ended")
            if line.startswith(b"data:"):
                self.status = json.loads(line[5:])

    def wait_for_preview(self, revision: int, *states: str) -> None:
        self.wait(lambda s: s["preview"]["revision"] == revision and s["preview"]["state"] in states)

    def heights(self, query: str) -> Heights:
        data = self.open(f"heights?{query}").read()
        width, height = struct.unpack_from("=ii", data)
        return np.frombuffer(data, np.float32, offset=8).reshape(height, width).astype(np.float64)

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


def time_strokes(studio: Studio) -> None:
    """Each falls while the last is being refined."""
    project = studio.ask("state")["project"]
    steep = max(project["classes"], key=lambda kind: float(kind["given"].get("slope_deg", 0)))["byte"]
    width, height = project["width"], project["height"]
    seconds = []
    for i in range(STROKES):
        pixels = disc(width * (50 + i) // 100, height * 2 // 5, 24, steep)
        start = time.perf_counter()
        revision = studio.ask(f"sheet?sheet=classes&epoch={project['epoch']}", pixels)["revision"]
        studio.wait_for_preview(revision, "solving", "refining", "done")
        studio.open(f"picture?layer=relief&side={PICTURE_SIDE}").read()
        seconds.append(time.perf_counter() - start)
        studio.wait_for_preview(revision, "refining", "done")
    studio.wait_for_preview(revision, "done")
    median_ms, worst_ms = 1000 * statistics.median(seconds), 1000 * max(seconds)
    print(f"    first picture: median {median_ms:.0f} ms, worst {worst_ms:.0f} ms")
    print(f"    refined to {studio.status['preview']['cellM']:.0f} m in {time.perf_counter() - start:.1f} s")


def compare_with_bake(studio: Studio) -> None:
    project = studio.ask("state")["project"]
    studio.ask("job?kind=bake", b"")
    studio.wait(lambda status: status["job"] is not None and status["job"]["state"] != "running")
    side = f"side={min(2 * project['width'], 4096)}"
    shown, baked = studio.heights(side), studio.heights(f"{side}&bake={studio.status['job']['out']}")
    land = np.isfinite(baked)
    sigma = 1000 * baked.shape[1] / (project["width"] * project["metresPerPixel"])
    reach = int(4 * sigma)
    kernel = signal.windows.gaussian(2 * reach + 1, sigma)
    kernel /= kernel.sum()

    def valleys(height_m: Heights) -> Any:
        dry = np.nan_to_num(height_m)
        padded = np.pad(dry, ((0, 0), (reach, reach)), "wrap" if project["wraps"] else "edge")
        across = signal.fftconvolve(padded, kernel[None, :], "valid", axes=1)
        padded = np.pad(across, ((reach, reach), (0, 0)), "edge")
        return (dry - signal.fftconvolve(padded, kernel[:, None], "valid", axes=0))[land]

    correlation = np.corrcoef(valleys(shown), valleys(baked))[0, 1]
    print(f"    valleys correlate with the bake's at {correlation:.4f}")


def main(manifest: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        print("A 14 km island")
        studio = Studio(Path(folder))
        try:
            blank = "start?kind=blank&name=isle&width=1024&height=1024&widthKm=14"
            project = studio.ask(blank, b"")["project"]
            island = disc(500, 500, 400, 2) + disc(420, 420, 250, 3) + disc(380, 380, 120, 4)
            studio.ask(f"sheet?sheet=classes&epoch={project['epoch']}", island)
            studio.wait_for_preview(2, "done")
            time_strokes(studio)
            compare_with_bake(studio)
        finally:
            studio.stop()

        print(manifest.name)
        for file in manifest.parent.iterdir():
            if file.is_file():
                shutil.copyfile(file, Path(folder, file.name))
        start = time.perf_counter()
        studio = Studio(Path(folder, manifest.name))
        try:
            studio.ask("state")
            studio.open("sheet?sheet=classes").read()
            print(f"    opened, and its sheet sent, in {time.perf_counter() - start:.2f} s")
            studio.wait_for_preview(1, "done")
            time_strokes(studio)
            compare_with_bake(studio)
        finally:
            studio.stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
