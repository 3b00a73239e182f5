"""Runs bots against a server on loopback. Fails on a crash or a hang, a dropped bot, a non-finite
state, a vehicle under the ground or growing memory."""

import argparse
import contextlib
import json
import math
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PATIENCE_S = 120  # to start or to stop, on a loaded machine
SAMPLE_PERIOD_S = 0.25
FEWEST_SAMPLES = 60  # a shorter run is all warm-up
GROWTH_SHARE = 0.05
GROWTH_FLOOR_KIB = 1024

Report = dict[str, Any]


class Program:
    """The server or the bots, with their log and report in `folder`."""

    def __init__(self, name: str, programs: Path, folder: Path, arguments: list[str]) -> None:
        self.name = name
        self.memory_kib: list[int] = []
        self._log = folder / f"{name}.log"
        self._report = folder / f"{name}.json"
        self._report.unlink(missing_ok=True)
        command = [str(programs / f"switchback-{name}"), *arguments, "--report", str(self._report)]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log)

    def running(self) -> bool:
        return self.process.poll() is None

    def log(self) -> str:
        return self._log.read_text(encoding="utf-8", errors="replace")

    def report(self) -> Report:
        try:
            return dict(json.loads(self._report.read_text(encoding="utf-8")))
        except (OSError, ValueError):
            return {}

    def sample_memory(self) -> None:
        status = Path(f"/proc/{self.process.pid}/status").read_text(encoding="utf-8")
        if resident := re.search(r"VmRSS:\s*(\d+)", status):
            self.memory_kib.append(int(resident[1]))

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(PATIENCE_S)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def exit_problems(self) -> list[str]:
        status = self.process.returncode
        if status == 0:
            return []
        how = f"status {status}" if status > 0 else f"\"{signal.strsignal(-status)}\""
        ending = "\n    ".join(self.log().splitlines()[-60:])
        return [f"the {self.name} ended with {how}:\n    {ending}"]


def memory_problems(name: str, samples_kib: list[int]) -> list[str]:
    """Compares the run's last sixth with the sixth before halfway, when buffers have filled."""
    if len(samples_kib) < FEWEST_SAMPLES:
        return []
    sixth = len(samples_kib) // 6
    settled = statistics.median(samples_kib[2 * sixth : 3 * sixth])
    final = statistics.median(samples_kib[-sixth:])
    if final - settled <= max(GROWTH_SHARE * settled, GROWTH_FLOOR_KIB):
        return []
    return [f"the memory of the {name} grew from {settled / 1024:.1f} to {final / 1024:.1f} MiB"]


def report_problems(server: Report, bots: Report, count: int) -> list[str]:
    try:
        errors = [*bots["own_error_m"].values(), *bots["near_error_m"].values()]
        invariants = server["invariants"]
        broken = {
            f"{bots['connected']} of {count} bots connected": bots["connected"] < count,
            f"{bots['dropped']} bots dropped": bots["dropped"] > 0,
            "a bot's error is not finite": any(e is None or not math.isfinite(e) for e in errors),
            "the server ran no ticks": server["ticks"] == 0,
            f"{invariants['non_finite']} non-finite states": invariants["non_finite"] > 0,
            f"{invariants['under_ground']} states under the ground": invariants["under_ground"] > 0,
        }
    except KeyError as key:
        return [f"a report is missing, or lacks {key}"]
    return [problem for problem, is_broken in broken.items() if is_broken]


def await_address(server: Program) -> str | None:
    deadline = time.monotonic() + PATIENCE_S
    while server.running() and time.monotonic() < deadline:
        if listening := re.search(r"listening on ([\d.]+:\d+)\D", server.log()):
            return listening[1]
        time.sleep(0.05)
    return None


def watch(server: Program, bots: Program, seconds: float) -> list[str]:
    start = time.monotonic()
    shown = 0
    while bots.running():
        elapsed = time.monotonic() - start
        if not server.running():
            return ["the server ended before the bots did"]
        if elapsed > 2 * seconds + PATIENCE_S:
            return ["the bots hung"]
        server.sample_memory()
        bots.sample_memory()
        if elapsed >= shown + 10 and server.memory_kib and bots.memory_kib:
            shown += 10
            print(f"{shown} of {seconds:g} s: server {server.memory_kib[-1] / 1024:.1f} MiB,",
                  f"bots {bots.memory_kib[-1] / 1024:.1f} MiB", flush=True)
        time.sleep(SAMPLE_PERIOD_S)
    return ["the bots ended early"] if time.monotonic() - start < 0.9 * seconds else []


def flags(options: argparse.Namespace, *names: str) -> list[str]:
    given = [name for name in names if getattr(options, name) is not None]
    return [word for name in given for word in (f"--{name}", str(getattr(options, name)))]


def soak(options: argparse.Namespace, folder: Path) -> int:
    with contextlib.ExitStack() as cleanup:
        # A bot that churns may be back before its old place is free.
        server = Program("server", options.programs, folder, [
            "--bind", "127.0.0.1", "--port", "0", "--max-players", str(2 * options.count),
            "--state-dir", str(folder / "state"), *flags(options, "level", "vehicle", "seed")])
        cleanup.callback(server.stop)
        programs = [server]
        problems = ["the server did not start"]
        if address := await_address(server):
            bots = Program("bots", options.programs, folder, [
                "--connect", address, *([] if options.vehicle else ["--vehicle", "mixed"]),
                *flags(options, "seconds", "count", "link", "behavior", "correction", "seed")])
            cleanup.callback(bots.stop)
            programs.append(bots)
            problems = watch(server, bots, options.seconds)

    problems += [problem for program in programs for problem in program.exit_problems()]
    if not problems:
        problems = report_problems(server.report(), bots.report(), options.count)
    for program in programs:
        print(f"{program.name}: {json.dumps(program.report())}")
        if options.ignore_memory or len(program.memory_kib) < FEWEST_SAMPLES:
            print(f"{program.name}: memory was not judged")
        else:
            problems += memory_problems(program.name, program.memory_kib)
    print("\n".join(f"soak: FAILED: {problem}" for problem in problems) or "soak: passed")
    if any(program.process.returncode == 2 for program in programs):
        return 2
    return 1 if problems else 0


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    add = parser.add_argument
    add("--seconds", type=float, default=60, metavar="S", help="default: %(default)s")
    add("--count", type=int, default=16, metavar="N", help="bots (default: %(default)s)")
    add("--link", default="rtt=150,jitter=20,loss=5", metavar="SPEC", help="default: %(default)s")
    add("--level", metavar="NAME|FILE")
    add("--vehicle", metavar="NAME|FILE", help="default: each shipped one with a seat, in turn")
    add("--behavior", choices=["cruise", "swerve", "ram", "churn"])
    add("--correction", choices=["replay", "direct"])
    add("--seed", type=int, metavar="N")
    add("--out", type=Path, metavar="DIR", help="keep the logs and reports here")
    add("--programs", type=Path, metavar="DIR", help="run the programs here, and build nothing")
    add("--ignore-memory", action="store_true", help="for sanitizers, which hold on to memory")
    options = parser.parse_args()
    if not (0 < options.seconds < math.inf and options.count > 0):
        parser.error("--seconds and --count must be positive")
    return options


def main() -> int:
    options = parse_options()
    if options.programs is None:
        options.programs = ROOT / "build" / "bin"
        build = [str(ROOT / "scripts" / "build"), "switchback-server", "switchback-bots"]
        if subprocess.run(build, check=False, stdout=sys.stderr).returncode != 0:
            return 1
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = options.out or Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            return soak(options, folder)
    except (OSError, KeyboardInterrupt) as error:
        print(f"soak: {str(error) or 'interrupted'}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
