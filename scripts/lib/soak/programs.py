"""How the server, the bots and the desktop client are started."""

import json
import math
import os
import random
import socket
import subprocess
import tomllib
from pathlib import Path

from soak import ROOT
from soak.options import Options
from soak.child_process import Json, ChildProcess, read_json

CONTAINER = str(ROOT / "scripts/lib/container")
BOTS_TO_A_THREAD = 32
VANISH_PERCENT = 10


def free_port() -> int:
    """Under those that the system hands out, one of which a bot could take during the restart."""
    for port in random.sample(range(20000, 32000), 100):
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port
    raise OSError("no UDP port is free")


def time_limit(options: Options) -> list[str]:
    """Ends a program by itself, should the soak be killed."""
    return ["--seconds", str(round(options.seconds + 900))]


class Server(ChildProcess):
    def __init__(self, options: Options, folder: Path, port: int, life: int) -> None:
        stem = "server" if life == 0 else "restarted-server"
        self._state = folder / "state"
        self._state.mkdir(exist_ok=True)
        self._report = self._state / f"{stem}.json"
        self._report.unlink(missing_ok=True)
        self._ready = self._state / f"{stem}.ready"
        self._ready.unlink(missing_ok=True)
        self._container = f"switchback-soak-{os.getpid()}-{life}" if options.image else None
        state = Path("/data") if options.image else self._state
        # A seat is kept for a bot that vanished, and a churning one may be back before it has left.
        arguments = ["--bind", "127.0.0.1", "--port", str(port), "--http", "127.0.0.1:0",
                     "--max-players", str(2 * options.count + 16), "--state-dir", str(state),
                     "--report", str(state / self._report.name), *time_limit(options),
                     "--ready-file", str(state / self._ready.name),
                     *options.flags("level", "vehicle", "seed")]
        start = ([CONTAINER, "run", self._container, "--state", str(self._state), "--"]
                 if self._container else [options.program("server")])
        super().__init__(stem.replace("-", " "), start + arguments, folder / f"{stem}.log")

    def ready(self) -> Json:
        """Its --ready-file. Empty until it listens."""
        return tomllib.loads(self._ready.read_text("utf-8")) if self._ready.exists() else {}

    def kill(self) -> None:
        if self._container:
            subprocess.run([CONTAINER, "signal", self._container, "KILL"], check=False)
        super().kill()

    def report(self) -> Json:
        return read_json(self._report)


class Bots(ChildProcess):
    def __init__(self, options: Options, folder: Path, address: str, key: str) -> None:
        self._report = folder / "bots.json"
        self._report.unlink(missing_ok=True)
        self._progress = folder / "bots.jsonl"
        self._progress.write_bytes(b"")
        self._read = 0
        super().__init__("bots", [
            options.program("bots"), "--connect", address, "--server-key", key, "--rejoin",
            "--behavior", options.behavior or "mixed",
            *([] if options.vehicle else ["--vehicle", "mixed"]),
            *(["--vanish", str(VANISH_PERCENT)] if options.churns else []),
            *(word for link in options.links for word in ("--link", link)),
            "--threads", str(min(math.ceil(options.count / BOTS_TO_A_THREAD), os.cpu_count() or 1)),
            *options.flags("count", "correction", "seed"), *time_limit(options),
            "--progress", str(self._progress), "--report", str(self._report),
        ], folder / "bots.log")

    def new_progress(self) -> list[Json]:
        with self._progress.open("rb") as file:
            file.seek(self._read)
            lines = [line for line in file if line.endswith(b"\n")]
        self._read += sum(map(len, lines))
        return [json.loads(line) for line in lines]

    def report(self) -> Json:
        return read_json(self._report)


class Desktop(ChildProcess):
    def __init__(self, options: Options, folder: Path, address: str, key: str,
                 seconds: float) -> None:
        self.screenshot = folder / "desktop.png"
        self.screenshot.unlink(missing_ok=True)
        home = str(folder / "desktop")
        super().__init__("desktop client", [
            options.program("client"), "--connect", address, "--server-key", key,
            "--name", "Desktop", "--quality", "low", "--window", "640x360", "--volume", "0",
            "--seconds", f"{seconds:g}", "--screenshot", str(self.screenshot),
        ], folder / "desktop.log", {
            "SDL_VIDEODRIVER": "offscreen", "XDG_CONFIG_HOME": home, "XDG_CACHE_HOME": home,
            "LP_NUM_THREADS": "1",  # or software OpenGL takes every core from the server and bots
            "LSAN_OPTIONS": "detect_leaks=0",  # the graphics driver is unloaded before the check
        })
