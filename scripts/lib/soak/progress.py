"""Shows how a run is going: one line that a terminal rewrites, or a line now and then for a log."""

import shutil
import sys

from soak.results import MIB, Run, clock

LOG_PERIOD_S = 10


class Progress:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._on_terminal = sys.stderr.isatty()
        self._stage = ""
        self._due = 0.0

    def show(self, stage: str, now: float) -> None:
        parts = [f"{clock(now)}/{clock(self._run.options.seconds)} {stage}"]
        if self._run.bots:
            bots = self._run.bots[-1]
            parts.append(f"{bots.playing} bots, {bots.joins} joins, {bots.vanished} vanished")
        if self._run.server:
            server = self._run.server[-1]
            parts.append(f"tick {server.mean_tick_ms:.1f} ms, {server.memory / MIB:.1f} MiB")
        line = " | ".join(parts)
        if self._on_terminal:
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{line[:width]}\033[K", end="", file=sys.stderr, flush=True)
        elif stage != self._stage or now >= self._due:
            self._stage, self._due = stage, (now // LOG_PERIOD_S + 1) * LOG_PERIOD_S
            print(line, file=sys.stderr, flush=True)

    def finish(self) -> None:
        if self._on_terminal:
            print(file=sys.stderr)
