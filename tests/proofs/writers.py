"""The program at work in a folder, as a command or as a studio, and under strace if it is to be harmed."""

import http.client
import json
import subprocess
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

PATIENCE_S = 300


@dataclass(frozen=True)
class Harm:
    """Options for strace, or the seconds after which to kill."""

    strace: Sequence[str] = ()
    kill_after_s: float | None = None


@dataclass
class Ending:
    """The exit status, or minus the signal. A studio's answers are put in the same terms."""

    status: int
    message: str
    seconds: float


def kill_later(process: "subprocess.Popen[str]", harm: Harm) -> threading.Timer:
    timer = threading.Timer(PATIENCE_S if harm.kill_after_s is None else harm.kill_after_s, process.kill)
    timer.start()
    return timer


@dataclass(frozen=True)
class Command:
    line: str
    inside: str = "."

    def run(self, program: Path, folder: Path, harm: Harm) -> Ending:
        tracer = ["strace", "-f", *harm.strace] if harm.strace else []
        words = [*tracer, str(program), *self.line.split(), "--threads", "1", "--quiet"]
        start = time.monotonic()
        process = subprocess.Popen(
            words, cwd=folder / self.inside, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        timer = kill_later(process, harm)
        message = process.communicate()[1]
        timer.cancel()
        return Ending(process.returncode, message.strip(), time.monotonic() - start)


class Studio:
    def __init__(self, program: Path, folder: Path) -> None:
        self.process = subprocess.Popen(
            [program, "studio", "manifest.json", "--port", "0", "--no-open", "--quiet", "--threads", "1"],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert self.process.stdout
        self.greeting = self.process.stdout.readline().strip()

    def ask(self, route: str, body: bytes | None = None) -> Any:
        address = urlsplit(self.greeting)
        connection = http.client.HTTPConnection(address.netloc, timeout=PATIENCE_S)
        cookie = f"thalweg{address.port}={address.query.removeprefix('token=')}"
        connection.request("GET" if body is None else "POST", f"/api/{route}", body, {"Cookie": cookie})
        reply = connection.getresponse()
        text = reply.read().decode()
        connection.close()
        return json.loads(text) if reply.status == 200 else {"error": text}

    def do(self, route: str, body: bytes) -> tuple[int, str]:
        reply = self.ask(route, body)
        while ((status := self.ask("status"))["job"] or {}).get("state") == "running":
            time.sleep(0.02)
        if "refused" in reply:
            return 2, reply["refused"]
        error = reply.get("error") or status.get("recoveryError") or (status["job"] or {}).get("error")
        return (1, error) if error else (0, "")


@dataclass(frozen=True)
class Request:
    """A studio that is opened, asked one thing, and then killed, as it needs no orderly end."""

    route: str
    body: bytes = b""

    def run(self, program: Path, folder: Path, harm: Harm) -> Ending:
        studio = Studio(program, folder)
        if not studio.greeting.startswith("http://127.0.0.1:"):
            return Ending(studio.process.wait(), studio.greeting, 0)
        route = self.route
        if "EPOCH" in route:
            route = route.replace("EPOCH", str(studio.ask("state")["project"]["epoch"]))
        tracer = None
        if harm.strace:
            words = ["strace", "-f", "-p", str(studio.process.pid), *harm.strace]
            tracer = subprocess.Popen(words, stderr=subprocess.PIPE)
            assert tracer.stderr and b"attached" in tracer.stderr.readline()
        start = time.monotonic()
        timer = kill_later(studio.process, harm)
        try:
            status, message = studio.do(route, self.body)
        except (ConnectionError, http.client.HTTPException, json.JSONDecodeError):
            status, message = studio.process.wait(), ""
        seconds = time.monotonic() - start
        timer.cancel()
        studio.process.kill()
        studio.process.communicate()
        if tracer:
            tracer.communicate()
        return Ending(status, message, seconds)


Writer = Command | Request
