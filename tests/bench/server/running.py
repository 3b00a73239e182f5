"""Starts the benchmark's programs, and reads their CPU time and memory from /proc."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

PATIENCE = 120  # s


class Program:
    """A child that logs to a file, and is ended on leaving its `with`."""

    def __init__(self, log: Path, *command: object) -> None:
        self.log = log
        with log.open("w") as errors:
            self.child = subprocess.Popen([str(word) for word in command], stderr=errors,
                                          stdout=subprocess.PIPE, text=True)

    def __enter__(self) -> "Program":
        return self

    def __exit__(self, *_: object) -> None:
        self.child.kill()
        self.child.wait()

    def await_log(self, pattern: str) -> str:
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(pattern, text := self.log.read_text(encoding="utf-8"))):
            if self.child.poll() is not None or time.monotonic() > deadline:
                sys.exit(f'bench: {self.log.stem} never said "{pattern}":\n{text[-2000:]}')
            time.sleep(0.05)
        return found[0]

    def pin(self, nth_core: int) -> None:
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(self.child.pid, [cores[nth_core % len(cores)]])

    def await_port(self) -> str:
        return self.await_log(r"listening on \S+:\d+\s").split(":")[1].strip()

    def cpu_seconds(self) -> float:
        """In user and kernel mode, over all threads."""
        fields = Path(f"/proc/{self.child.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6

    def stop(self) -> str:
        """Returns what it printed."""
        self.child.terminate()
        return self.child.communicate(timeout=PATIENCE)[0]


def cores_used(programs: list[Program], seconds: float) -> list[float]:
    """The share of a core that each takes over the coming seconds."""
    start, before = time.monotonic(), [each.cpu_seconds() for each in programs]
    time.sleep(seconds)
    elapsed = time.monotonic() - start
    return [(each.cpu_seconds() - was) / elapsed
            for each, was in zip(programs, before, strict=True)]
