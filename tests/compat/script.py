"""A user's script, written against release 0.1.0. It is frozen: do not edit it to suit a later release.

script.py PROGRAM SAMPLES PART works in the current folder, and prints a line for each thing that it relies on.
"""

import hashlib
import http.cookiejar
import json
import re
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path
from typing import Any

from PIL import Image

PROGRAM, SAMPLES = sys.argv[1], Path(sys.argv[2])
COMMANDS = "init generate plan bake tiles stats export globe studio chunks live weather palette schema"
#: What lies under these depends on the ground that a seed gives.
VARYING = {"stats", "notes"}


def output(line: str, exit_code: int = 0) -> str:
    done = subprocess.run([PROGRAM, *line.split()], capture_output=True, text=True, check=False)
    if done.returncode != exit_code:
        sys.exit(f"thalweg {line} ended with {done.returncode}: {done.stderr}")
    return done.stdout


def keys(value: Any, path: str) -> set[str]:
    """The path and the kind of everything in a JSON value."""
    if isinstance(value, dict) and path.rpartition(".")[2] not in VARYING:
        return {key for name, member in value.items() for key in keys(member, f"{path}.{name}")}
    if isinstance(value, list) and path.rpartition(".")[2] not in VARYING:
        return {key for item in value for key in keys(item, f"{path}[]")}
    kind = type(value).__name__
    return set() if value is None else {f"{path} is {'number' if kind in ('int', 'float') else kind}"}


def run(line: str, exit_code: int = 0) -> Any:
    result = json.loads(output(f"{line} --json --threads 1", exit_code))
    print(*sorted(keys(result, f"{line.split()[0]} result")), sep="\n")
    return result


def files(folder: str) -> None:
    for file in sorted(Path(folder).rglob("[!.]*.*")):
        if "Source" not in file.parts:
            print(f"{file} is written")


def pixels(folder: str, pattern: str) -> None:
    for file in sorted(Path(folder).glob(pattern)):
        print(f"{file} shows {hashlib.sha256(Image.open(file).tobytes()).hexdigest()[:16]}")


def settings(schema: Any, path: str) -> None:
    for name, member in schema.get("properties", {}).items():
        print(f"the manifest takes {path}{name}")
        settings(member, f"{path}{name}.")


def commands() -> None:
    """Flags, settings, results and files."""
    for command in COMMANDS.split():
        for flag in re.findall(r"^  (?:-\w,)?(--[\w-]+)", output(f"{command} --help"), re.MULTILINE):
            print(f"{command} takes {flag}")
    settings(json.loads(output("schema")), "")
    run("init island --preset alpine --seed -3")
    run("generate island/manifest.json --size 129 --set vertices_per_side=1009 --out world")
    files("world")
    print(*sorted(keys(json.loads(Path("world/meta.json").read_bytes()), "meta")), sep="\n")
    for target in ("unreal", "unity", "godot", "gltf", "geotiff"):
        run(f"export seeded --to {target} --out {target} --window 0 0 65 65")
        files(target)
    run("export seeded --to vox --out vox --window 60 60 4 4")
    run("weather --climate alpine --days 3")
    run("generate --set no_such_key=1", exit_code=2)


def stored() -> None:
    """What the release stored gives what it gave then."""
    for world in ("seeded", "painted"):
        run(f"tiles {world} --tile-cells 48 --only 1,1")
        pixels(f"{world}/tiles", "*_x1_y1.png")
        run(f"export {world} --to unreal --out {world}-unreal")
        pixels(f"{world}-unreal", "height*.png")
        print(f"{world} has chunks", run(f"chunks {world} --window 12 10 2 2")["hash"])
        print(f"{world} has a relief of", run(f"stats {world}")["relief_m"])
    print("seeded erodes to", run("live seeded --beats 2 --radius 48")["hash"])
    run("generate seeded/manifest.json --out again")
    pixels("again", "height.png")


def resumed() -> None:
    """A painting with its legends and palette, its half-finished bake, and a globe."""
    run("plan painted/manifest.json")
    run("bake painted/manifest.json --out partial --resume")
    run("tiles partial --tile-cells 48 --only 1,1")
    pixels("partial/tiles", "height_*.png")
    run("generate globe --at 38.966 36.663 --extent 8 --size 65 --stage fluvial --out place")
    run("globe globe/manifest.json --out again")
    pixels("again", "koppen.png")


def studio() -> None:
    """The routes of the studio and the view."""
    output("init project --from painted/source/island.png")
    routes = {
        "project": ["api/state", "api/declarations", "api/bakes"],
        "seeded": ["view/api/facts", "view/api/place?x=500&y=500", "view/api/textures/list"],
    }
    for opened, asked in routes.items():
        line = [PROGRAM, "studio", opened, "--port", "0", "--no-open", "--json", "--quiet"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                text = ""
                while not text.rstrip().endswith("}"):
                    text += server.stdout.readline() or sys.exit("the studio did not start")
                started = json.loads(text)
                cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
                browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), cookies)
                browser.open(started["address"]).close()
                for route in asked:
                    answer = json.load(browser.open(f"http://127.0.0.1:{started['port']}/{route}"))
                    print(*sorted(keys(answer, route.partition("?")[0])), sep="\n")
            finally:
                server.terminate()


shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
{part.__name__: part for part in (commands, stored, resumed, studio)}[sys.argv[3]]()
