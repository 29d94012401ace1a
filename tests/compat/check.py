"""Hold today's program and library to what a release did: see docs/reliability.md.

Each part prints facts, a line each. Every line that the release printed must still be printed; more may be.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADERS = ("thalweg.h", "live.h", "environment.h")


def lines_of(command: list[str | Path], folder: Path) -> list[str]:
    return subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True
    ).stdout.splitlines()


def compiled(source: Path, options: argparse.Namespace, folder: Path, *flags: str) -> Path:
    program = folder / "program"
    command = [os.environ.get("CC", "cc"), "-std=c99", "-Werror", f"-I{options.include}", *flags, str(source)]
    subprocess.run([*command, "-o", str(program), *shlex.split(options.link)], check=True)
    return program


def game(options: argparse.Namespace, folder: Path) -> list[str]:
    facts = []
    for flag in ("-UWEATHER", "-DWEATHER"):
        program = compiled(HERE / "game.c", options, folder, flag)
        for verb, world, *saves in (
            ["ground", "seeded"],
            ["ground", "painted"],
            ["load", "seeded", str(options.samples / "saves")],
            ["play", "seeded", str(folder)],
        ):
            printed = lines_of([program, verb, options.samples / world, *saves], folder)
            facts += [f"{verb} {world}: {line}" for line in printed]
    return facts


def layout(options: argparse.Namespace, folder: Path) -> list[str]:
    """What a program that is not compiled again relies on: offsets, numbers and prototypes."""
    facts = []
    for header in HEADERS:
        text = re.sub(r"/\*.*?\*/", "", (options.include / "thalweg" / header).read_text(), flags=re.DOTALL)
        aliases = re.findall(r"^#define (thalweg_\w+) (thalweg_\w+)$", text, re.MULTILINE)
        for result, name, parameters in re.findall(
            r"^THALWEG_API ([^(;]+) (\w+)\(([^;]*)\);", text, re.MULTILINE
        ):
            types = [
                re.sub(r"\s+\w+(\[\d+\])?$", r"\1", " ".join(each.split())) for each in parameters.split(",")
            ]
            prototype = f"{result} {name}({', '.join(types)})"
            facts += [prototype, *(prototype.replace(new, old) for old, new in aliases)]
        prints = [f'printf("{name} = %d\\n", {name});' for name in re.findall(r"\b(THALWEG_\w+) =", text)]
        for body, name in re.findall(
            r"^typedef struct \w+ \{(.*?)^\} (\w+);", text, re.DOTALL | re.MULTILINE
        ):
            members = re.findall(r"(\w+)(?:\[\w+\])*[,;]", re.sub(r"\(\*(\w+)\)\([^)]*\)", r"\1", body))
            name = next((old for old, new in aliases if new == name), name)
            if "struct_size" not in members:
                prints.append(f'printf("{name} has %zu bytes\\n", sizeof({name}));')
            prints += [
                f'printf("{name}.{member} has %zu bytes at %zu\\n", '
                f"sizeof((({name}*)0)->{member}), offsetof({name}, {member}));"
                for member in members
            ]
        source = folder / "layout.c"
        source.write_text(
            f"#include <stdio.h>\n#include <thalweg/{header}>\nint main(void) {{{''.join(prints)}}}\n"
        )
        facts += [f"{header}: {line}" for line in lines_of([compiled(source, options, folder)], folder)]
    return facts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="its folder, which holds samples/ and facts/")
    parser.add_argument("part", choices=["game", "layout", "commands", "stored", "resumed", "studio"])
    parser.add_argument("--program", required=True)
    parser.add_argument("--include", type=Path, default=HERE.parents[1] / "include")
    parser.add_argument("--link", default="-lthalweg", help="the linker's arguments")
    parser.add_argument("--freeze", action="store_true", help="write the facts of a new release")
    options = parser.parse_args()
    options.samples = options.release.resolve() / "samples"

    with tempfile.TemporaryDirectory() as name:
        if part := {"game": game, "layout": layout}.get(options.part):
            facts = part(options, Path(name))
        else:
            script = HERE / "script.py"
            facts = lines_of(
                [sys.executable, script, options.program, options.samples, options.part], Path(name)
            )

    frozen = options.release / "facts" / f"{options.part}.txt"
    if options.freeze:
        with frozen.open("x") as file:
            file.writelines(f"{fact}\n" for fact in dict.fromkeys(facts) if fact)
    promised = frozen.read_text().splitlines()
    if broken := sorted(set(promised) - set(facts)):
        sys.exit("\n  ".join([f"These held in release {options.release.name}, and no longer do:", *broken]))
    print(f"All {len(promised)} facts of release {options.release.name} hold.")


if __name__ == "__main__":
    main()
