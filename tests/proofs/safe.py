"""Nothing stored is lost to a kill, a full disk, a power cut or a rival run.

Each case is a folder with earlier output and a user's files in it, and a run that writes there. After every
harm the folder must show the earlier output or the new, whole; and the next run must leave exactly what an
unharmed run leaves, hidden files included.
"""

import argparse
import hashlib
import json
import os
import random
import re
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from writers import Command, Ending, Harm, Request, Writer

Files = dict[str, str]

WRITES = "openat,write"
MAKES = "mkdir,mkdirat,rename,renameat,renameat2,linkat,fsync,syncfs"
REMOVES = "unlink,unlinkat,rmdir"
UNSEEN = re.compile(r"\.thalweg|\.part$")
# A bake keeps its checkpoints beside the previous world, and a save removes the unsaved work last.
TRANSIENT = r"checkpoints/|\.unsaved$"
PAGE = 4096


@dataclass
class Case:
    name: str
    # They make the earlier output, in which `out` then gets the user's files.
    earlier: list[Writer]
    out: str
    writer: Writer
    rivals: list[Writer]
    # Of the kills that each command gets.
    share: float = 1
    # Its files appear one by one, each whole.
    adds: bool = False
    transient: str = TRANSIENT
    # Completes an interrupted commit, as any command that reads the output does.
    reader: Writer | None = None
    # The next run would make another folder, so the user deletes this one first.
    numbered: str = ""


def edit(*changes: tuple[str, list[str | int], object]) -> Request:
    body = [{"file": file, "path": path, "value": value} for file, path, value in changes]
    return Request("edit", json.dumps(body).encode())


def cases() -> list[Case]:
    def generate(seed: int, out: str = "world", inside: str = ".") -> Command:
        return Command(f"generate --size 129 --seed {seed} --out {out}", inside)

    def bake(flags: str) -> Command:
        return Command(f"bake manifest.json --out world {flags}")

    def tiles(flags: str) -> Command:
        return Command(f"tiles world --tile-cells {flags}")

    def export(size: int) -> Command:
        return Command(f"export world --to unity --scatter none --size {size}")

    world, baked = generate(1), Command("bake manifest.json")
    # The painting, both legends and the manifest all change, and none fits the others' earlier state.
    edits = edit(
        ("legend", ["classes", 1, "color"], "#3060a8"),
        ("legend", ["classes", 0, "color"], "#c0c0c0"),
        ("legend", ["classes", 2, "name"], "downs"),
        ("manifest", ["layers", "moss", "only_on"], "downs"),
    )
    stroke = Request("sheet?sheet=classes&epoch=EPOCH", bytes([4, 4, 6, 6, 2, 36]))
    save, job = Request("save"), Request("job?kind=bake")
    tile_job, export_job = Request("job?kind=tiles"), Request("job?kind=export&target=geotiff")
    resume = bake("--resume")
    return [
        Case("generate", [world, tiles("64")], "world", generate(2), [generate(3), generate(4)]),
        Case(
            "generate-in-place",
            [world],
            "world",
            generate(2, ".", "world"),
            [generate(3), generate(4, ".", "world")],
            share=0.3,
            reader=Command("stats world"),
        ),
        Case("bake-whole", [bake("")], "world", bake("--seed 2"), [bake("--seed 3"), bake("--seed 4")]),
        Case("bake-numbered", [baked], "Bake_001", baked, [], share=0.2, numbered="Bake_002"),
        Case(
            "bake-only",
            [bake("--only 0")],
            "world",
            bake("--only 1-3"),
            [bake("--only 3,1,2")] * 2,
            adds=True,
            transient="^$",
        ),
        Case("bake-resume", [bake("--seed 2"), bake("--only 0,2")], "world", resume, [resume] * 2),
        Case("tiles", [world, tiles("100")], "world/tiles", tiles("64"), [tiles("80"), tiles("64")]),
        Case(
            "tiles-shard",
            [world, tiles("64 --shard 0/2")],
            "world/tiles",
            tiles("64 --shard 1/2"),
            [tiles("64")] * 2,
            adds=True,
        ),
        Case("export", [world, export(129)], "world/export/unity", export(65), [export(257), export(129)]),
        Case("studio-stroke", [edits], ".", stroke, [stroke], share=0.15, transient="^$"),
        Case("studio-save", [edits, stroke], ".", save, [save], share=0.55, reader=Request("hold")),
        Case("studio-bake", [baked], "Bake_001", job, [], share=0.14, numbered="Bake_002"),
        Case("studio-tiles", [baked], "Bake_001", tile_job, [tile_job], share=0.08, adds=True),
        Case("studio-export", [baked], "Bake_001", export_job, [export_job], share=0.08),
    ]


def write_project(folder: Path) -> None:
    """Four islands."""

    def colour(x: int, y: int) -> bytes:
        discs = [(22, 22, 16), (60, 24, 14), (24, 58, 11), (58, 60, 9)]
        inside = max(1 - ((x - cx) ** 2 + (y - cy) ** 2) / r**2 for cx, cy, r in discs)
        return b"\x99\x66\x44" if inside > 0.6 else b"\x99\xcc\x66" if inside > 0 else b"\x33\x66\xaa"

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + b"".join(colour(x, y) for x in range(80)) for y in range(80))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 80, 80, 8, 2, 0, 0, 0))
    picture = b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    (folder / "map.png").write_bytes(picture)
    classes = [
        {"name": "sea", "color": "#3366aa", "sea": True},
        {"name": "plain", "color": "#99cc66"},
        {"name": "hills", "color": "#996644", "uplift_mm_yr": 0.3},
    ]
    (folder / "legend.json").write_text(json.dumps({"classes": classes}))
    planet = {"template": "map.png", "legend": "legend.json", "width_km": 4, "cell_m": 64}
    layers = {"moss": {"only_on": "hills"}}
    (folder / "manifest.json").write_text(json.dumps({"quad_cm": 3200, "planet": planet, "layers": layers}))


def files_in(folder: Path) -> Files:
    """A hash of each file, and the names of hidden folders. A run's timings differ, so they count as one."""
    files = {}
    for path in folder.rglob("*"):
        name = str(path.relative_to(folder))
        if path.is_file():
            data = path.read_bytes()
            files[name] = hashlib.sha256(data[-2:] if path.name == "run.json" else data).hexdigest()
        elif path.name.startswith("."):
            files[name] = "folder"
    return files


def differences(found: Files, expected: Files) -> str:
    return ", ".join(sorted({name for name, _ in found.items() ^ expected.items()})[:4])


@contextmanager
def mounted(folder: Path, *words: str) -> Iterator[Path]:
    folder.mkdir(exist_ok=True)
    subprocess.run(["mount", *words, folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", folder], check=True)


class Trial:
    def __init__(self, case: Case, program: Path, lab: Path) -> None:
        self.case, self.program, self.lab = case, program, lab
        self.random = random.Random(case.name)
        self.tally: Counter[str] = Counter()
        self.start = lab / "start"
        self.start.mkdir()
        write_project(self.start)
        for writer in case.earlier:
            self.succeed(writer, self.start)
        for name in ("notes.txt", "maps/sketch.txt", "own/deep/file.txt"):
            (self.start / case.out / name).parent.mkdir(parents=True, exist_ok=True)
            (self.start / case.out / name).write_text(name)
        self.old = files_in(self.start)

        folder = self.fresh_copy(lab)
        log = lab / "calls.txt"
        tracing = Harm(["-y", "-o", str(log), "-e", f"trace={WRITES},{MAKES},{REMOVES}"])
        self.seconds = self.succeed(case.writer, folder, tracing).seconds
        self.new = files_in(folder)
        assert self.visible(self.new) != self.visible(self.old), "the run changes nothing"
        self.new_pages = sum(
            -(-(folder / name).stat().st_size // PAGE) for name in self.new if self.is_written(folder, name)
        )
        self.calls = list(self.changes(log))

    def is_written(self, folder: Path, name: str) -> bool:
        return name not in self.old or (folder / name).stat().st_mtime > (self.start / name).stat().st_mtime

    def changes(self, log: Path) -> Iterator[tuple[str, int]]:
        """Each call that changes a file, and which of its thread's calls of that name it is."""
        counts: Counter[tuple[str, str]] = Counter()
        for thread, call, rest in re.findall(r"^(\d+) +(\w+)\((.*)", log.read_text(), re.MULTILINE):
            counts[thread, call] += 1
            if {"openat": "O_CREAT", "write": str(self.lab)}.get(call, "") in rest:
                yield call, counts[thread, call]

    def succeed(self, writer: Writer, folder: Path, harm: Harm | None = None) -> Ending:
        ending = writer.run(self.program, folder, harm or Harm())
        assert ending.status == 0, f"{writer} ends with {ending.status}: {ending.message}"
        return ending

    def fresh_copy(self, disk: Path) -> Path:
        shutil.rmtree(disk / "work", ignore_errors=True)
        return Path(shutil.copytree(self.start, disk / "work"))

    def visible(self, files: Files) -> Files:
        return {
            name: digest
            for name, digest in files.items()
            if not UNSEEN.search(name) and not re.search(self.case.transient, name)
        }

    def at_a_call(self, names: str, action: str) -> Harm:
        call, number = self.random.choice([each for each in self.calls if each[0] in names.split(",")])
        return Harm(["-o", os.devnull, "-e", f"trace={call}", "-e", f"inject={call}:{action}:when={number}"])

    def random_kill(self) -> Harm:
        """A fifth by the clock, a fifth while files are written, and the rest while they change places."""
        draw = self.random.random()
        if draw < 0.2:
            return Harm(kill_after_s=self.random.uniform(0, self.seconds))
        names = WRITES if draw < 0.4 else MAKES if draw < 0.8 else f"{MAKES},{REMOVES}"
        return self.at_a_call(names, "signal=KILL")

    def fault_in(self, folder: Path, finished: bool) -> str:
        case = self.case
        if case.reader and (ending := case.reader.run(self.program, folder, Harm())).status != 0:
            return f"it cannot be opened: {ending.message}"
        old, now, new = (self.visible(files) for files in (self.old, files_in(folder), self.new))
        if finished and now != new:
            return f"the run succeeded, but these are not its files: {differences(now, new)}"
        if not (old.items() <= now.items() <= new.items() if case.adds else now in (old, new)):
            return f"neither old ({differences(now, old)}) nor new ({differences(now, new)})"
        self.tally["old" if now == old else "new" if now == new else "growing"] += 1
        if case.numbered:
            shutil.rmtree(folder / case.numbered, ignore_errors=True)
        if (ending := case.writer.run(self.program, folder, Harm())).status != 0:
            return f"the next run ends with {ending.status}: {ending.message}"
        left = differences(files_in(folder), self.new)
        return left and f"the next run leaves {left}"

    def record(self, kind: str, harm: object, fault: str) -> None:
        self.tally[kind] += 1
        if fault:
            self.tally["faults"] += 1
            print(f"FAULT {self.case.name}, {kind}, {harm}: {fault}", flush=True)

    def kill(self, count: int) -> None:
        while self.tally["kills"] < count:
            folder, harm = self.fresh_copy(self.lab), self.random_kill()
            ending = self.case.writer.run(self.program, folder, harm)
            if ending.status == -signal.SIGKILL:
                self.record("kills", harm, self.fault_in(folder, finished=False))
            else:  # It was over by then.
                assert ending.status == 0, ending.message

    def judge_full_disk(self, folder: Path, harm: object, ending: Ending) -> None:
        clear = ending.status == 1 and re.search(r"cannot write .*No space left.*Free some", ending.message)
        unclear = "" if clear or ending.status == 0 else f"exit {ending.status}: {ending.message}"
        self.record("full disks", harm, unclear or self.fault_in(folder, finished=ending.status == 0))

    def fill_disk(self, count: int) -> None:
        """Really, at levels from no room to just enough; and at calls that only other file systems refuse."""
        levels = {0, self.new_pages - 1, self.new_pages, self.new_pages + 1}
        levels |= {self.random.randrange(self.new_pages) for _ in range(count // 2 - len(levels))}
        with mounted(self.lab / "small", "-t", "tmpfs", "-o", "size=24m", "tmpfs") as disk:
            for pages in sorted(levels):
                folder = self.fresh_copy(disk)
                with open(disk / "filler", "wb") as filler:
                    os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(disk).free - pages * PAGE)
                ending = self.case.writer.run(self.program, folder, Harm())
                (disk / "filler").unlink()
                assert pages > 0 or ending.status != 0, "the disk was not full"
                self.judge_full_disk(folder, f"{pages} pages free", ending)
        for _ in range(max(count - len(levels), 2)):
            folder, harm = self.fresh_copy(self.lab), self.at_a_call(MAKES, "error=ENOSPC")
            self.judge_full_disk(folder, harm, self.case.writer.run(self.program, folder, harm))

    def cut_power(self, count: int) -> None:
        """Copies the image under a mounted ext4, and so loses what the system has kept only in memory."""
        image, copy = self.lab / "disk.img", self.lab / "copy.img"
        for number in range(count):
            image.unlink(missing_ok=True)
            subprocess.run(
                ["mkfs.ext4", "-q", "-b", str(PAGE), image, "32M"], check=True, capture_output=True
            )
            harm = self.at_a_call(f"{MAKES},{REMOVES}", "signal=KILL") if number > 0 else Harm()
            with mounted(self.lab / "disk", "-o", "loop,noauto_da_alloc", str(image)) as disk:
                folder = self.fresh_copy(disk)
                subprocess.run(["sync", "--file-system", disk], check=True)
                ending = self.case.writer.run(self.program, folder, harm)
                # The worst moment: the names have reached the disk, but no bytes that were not flushed.
                with open(disk / "other", "wb") as other:
                    os.fsync(other.fileno())
                shutil.copy(image, copy)
            with mounted(self.lab / "disk", "-o", "loop", str(copy)) as disk:
                for checkpoint in (disk / "work").glob("*/checkpoints/*"):
                    if checkpoint.stat().st_size == 0:  # They are not flushed, and a bake solves them again.
                        checkpoint.unlink()
                finished = ending.status == 0 and self.case.name != "bake-only"
                self.record("power cuts", harm, self.fault_in(disk / "work", finished))

    def race(self, count: int) -> None:
        """The folder must end as one of the runs alone leaves it. Delays make their commits overlap."""
        writers = [self.case.writer, *self.case.rivals]
        results = [self.new]
        for rival in set(self.case.rivals) - {self.case.writer}:
            self.succeed(rival, folder := self.fresh_copy(self.lab))
            results.append(files_in(folder))
        for _ in range(count):
            folder = self.fresh_copy(self.lab)
            with ThreadPoolExecutor(len(writers)) as pool:
                delays = [f"inject={MAKES}:delay_exit={self.random.randrange(1, 5000)}" for _ in writers]
                harms = [Harm(["-o", os.devnull, "-e", f"trace={MAKES}", "-e", each]) for each in delays]
                runs = [pool.submit(w.run, self.program, folder, h) for w, h in zip(writers, harms)]
            failures = [run.result().message for run in runs if run.result().status != 0]
            odd = [text for text in failures if not re.search("another run has|changed on disk", text)]
            now = files_in(folder)
            mixed = "" if now in results else f"a mixture: {differences(now, self.new)}"
            self.record("races", delays, "; ".join(failures if len(failures) == len(runs) else odd) or mixed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=[""], help="just the cases that start so")
    parser.add_argument("--program", type=Path, required=True)
    parser.add_argument("--kills", type=int, default=100, help="for each command")
    parser.add_argument("--full-disks", type=int, default=20)
    parser.add_argument("--power-cuts", type=int, default=8, help="0 where loop devices are not allowed")
    parser.add_argument("--races", type=int, default=5)
    arguments = parser.parse_args()

    faults = 0
    for case in cases():
        if not case.name.startswith(tuple(arguments.cases)):
            continue
        with (
            tempfile.TemporaryDirectory(prefix="thalweg-safe-") as name,
            mounted(Path(name), "-t", "tmpfs", "tmpfs") as lab,
        ):
            trial = Trial(case, arguments.program.resolve(), lab)
            for harm, count in (
                (trial.kill, arguments.kills),
                (trial.fill_disk, arguments.full_disks),
                (trial.cut_power, arguments.power_cuts),
                (trial.race, arguments.races if case.rivals else 0),
            ):
                if count > 0:
                    harm(max(round(count * case.share), 2))
        faults += trial.tally.pop("faults", 0)
        counts = ", ".join(f"{count} {what}" for what, count in sorted(trial.tally.items()))
        print(f"{case.name}: {counts}", flush=True)
    print(f"{faults} faults.")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
