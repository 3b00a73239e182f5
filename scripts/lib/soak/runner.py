"""Takes a run through its stages, and samples it once a second."""

import time
from collections.abc import Callable
from pathlib import Path

from soak.programs import Bots, Desktop, Server, free_port
from soak.child_process import TIMEOUT_S, ChildProcess
from soak.progress import Progress
from soak.results import BotsSample, ProgramExit, Restart, Run, ServerSample, DesktopSession
from soak.metrics_scraper import Scraper

SAMPLE_PERIOD_S = 1
MAX_DESKTOP_S = 60
MAX_AFTER_RESTART_S = 30


class Abort(Exception):
    """The run cannot go on, or the user has stopped it."""


class SoakRunner:
    def __init__(self, run: Run, folder: Path) -> None:
        self._run = run
        self._options = run.options
        self._folder = folder
        self._progress = Progress(run)
        self._start = time.monotonic()
        self._next_sample = 0.0
        self._server: Server | None = None
        self._scraper: Scraper | None = None
        self._bots: Bots | None = None
        self._desktop: Desktop | None = None

    def run(self) -> None:
        try:
            self._run_stages()
        except Abort as abort:
            self._run.abort_reason = str(abort) or None
        except OSError as error:
            self._run.abort_reason = str(error)
        finally:
            self._progress.finish()
            self._end_desktop()
            if self._bots:
                self._end(self._bots)
                self._read_bots()
            self._end_server()

    def _run_stages(self) -> None:
        seconds, port = self._options.seconds, free_port()
        address, key = self._start_server(port, life=0)
        self._start, self._next_sample = time.monotonic(), 0
        self._sample()
        self._bots = Bots(self._options, self._folder, address, key)
        self._wait("joining", self._all_joined, "not every bot joined", TIMEOUT_S + seconds)
        if self._options.desktop:
            self._drive_until(seconds / 3)
            self._run_desktop(address, key, min(seconds / 3, MAX_DESKTOP_S))
        self._drive_until(max(seconds, self._now() + SAMPLE_PERIOD_S))
        if not self._options.no_restart:
            self._restart(port, key)
            self._drive_until(self._now() + min(max(seconds / 10, 2), MAX_AFTER_RESTART_S))

    def _start_server(self, port: int, life: int) -> tuple[str, str]:
        server = self._server = Server(self._options, self._folder, port, life)
        self._wait("starting the server", lambda: bool(server.ready()),
                   f"the {server.name} did not start")
        address, http, key = (server.ready()[name] for name in ("address", "http", "key"))
        scraper = Scraper(http, life)
        self._wait("starting the server", lambda: not isinstance(scraper.sample(self._now()), str),
                   f"the {server.name} never became healthy")
        self._scraper = Scraper(http, life)
        return address, key

    def _run_desktop(self, address: str, key: str, seconds: float) -> None:
        desktop = self._desktop = Desktop(self._options, self._folder, address, key, seconds)
        self._run.desktop_run = DesktopSession(self._now())
        self._wait("with the desktop client", lambda: not desktop.running(),
                   "the desktop client hung", 2 * seconds + TIMEOUT_S)
        self._end_desktop()

    def _restart(self, port: int, key: str) -> None:
        restart = self._run.restart = Restart(self._now())
        restart.stop_seconds = self._end_server()
        gone = self._now()
        restart.same_key = self._start_server(port, life=1)[1] == key
        if not restart.same_key:
            raise Abort("the server has another key after its restart")

        def all_back() -> bool:
            # A bot that missed the disconnect is still on a connection from before it.
            latest = self._run.bots[-1]
            return latest.rejoining == 0 and latest.time - latest.oldest_connection > gone

        self._wait("coming back", all_back, "not every bot came back")
        restart.ended = self._run.bots[-1].time

    def _all_joined(self) -> bool:
        latest = self._run.bots[-1] if self._run.bots else BotsSample(0)
        return latest.connected + latest.lost >= self._options.count

    def _drive_until(self, end: float) -> None:
        self._wait("driving", lambda: self._now() >= end, "", float("inf"))

    def _wait(self, stage: str, done: Callable[[], bool], failure: str,
              timeout: float = TIMEOUT_S) -> None:
        deadline = self._now() + timeout
        while not done():
            self._check()
            if self._now() > deadline:
                raise Abort(failure)
            if self._now() >= self._next_sample:
                self._sample()
                self._progress.show(stage, self._now() if self._bots else 0)
            time.sleep(0.05)

    def _check(self) -> None:
        if self._run.interrupted:
            raise Abort()
        for program in (self._server, self._bots):
            if program and not program.running():
                raise Abort(f"the {program.name} ended early")
        if self._run.bots and self._now() - self._run.bots[-1].time > TIMEOUT_S:
            raise Abort("the bots hung")

    def _now(self) -> float:
        return time.monotonic() - self._start

    def _sample(self) -> None:
        now = self._now()
        self._next_sample = now + SAMPLE_PERIOD_S
        found = self._scraper.sample(now) if self._scraper else None
        if isinstance(found, ServerSample):
            self._run.server.append(found)
        elif found:
            self._run.scrape_failures.append((now, found))
        self._read_bots()

    def _read_bots(self) -> None:
        if self._bots:
            memory, start = self._bots.memory(), time.time() - self._now()
            self._run.bots += [BotsSample.of(line, line["time"] - start, memory)
                               for line in self._bots.new_progress()]

    def _end(self, program: ChildProcess) -> float:
        seconds = program.stop()
        self._run.exits[program.name] = ProgramExit(
            program.process.returncode, program.exit_text(),
            early=not program.was_stopped and program is not self._desktop,
            log_tail=program.log_tail(),
            report=program.report() if isinstance(program, (Server, Bots)) else {})
        return seconds

    def _end_server(self) -> float:
        server, self._server, self._scraper = self._server, None, None
        return self._end(server) if server else 0

    def _end_desktop(self) -> None:
        if self._desktop and self._run.desktop_run:
            self._end(self._desktop)
            self._run.desktop_run.ended = self._now()
            if self._desktop.screenshot.exists():
                self._run.desktop_run.screenshot = self._desktop.screenshot.read_bytes()
        self._desktop = None
