"""The command line, and the mix that it leaves."""

import argparse
import math
from dataclasses import dataclass
from pathlib import Path

from soak import ROOT

DESCRIPTION = """Runs bots against a server on loopback, in a mix of vehicles, behaviors and links,
with some that leave and some that vanish. Then it restarts the server, and the bots come back. It
writes an HTML report, and fails on a broken invariant."""
MAX_BOTS = 1900  # with the seats that are kept for them, nearly all that a server can hold
LINKS = [
    "rtt=0",
    "rtt=40,jitter=5,loss=0.5",
    "rtt=150,jitter=20,loss=5",
    "rtt=250,jitter=40,loss=3,burst=3,reorder=2,duplicate=2",
    "rtt=80,rate=256,outage=2,outage-at=20,outage-every=47",
]


@dataclass
class Options:
    seconds: float = 60
    count: int = 16
    link: list[str] | None = None
    level: str | None = None
    vehicle: str | None = None
    behavior: str | None = None
    correction: str | None = None
    seed: int | None = None
    image: bool = False
    desktop: bool = False
    no_restart: bool = False
    ignore_memory: bool = False
    out: Path | None = None
    report: Path | None = None
    programs: Path | None = None

    @property
    def links(self) -> list[str]:
        return self.link or LINKS

    @property
    def churns(self) -> bool:
        return self.behavior in (None, "churn")

    @property
    def report_path(self) -> Path:
        return self.report or (self.out / "report.html" if self.out else ROOT / "build/soak.html")

    def program(self, name: str) -> str:
        return str((self.programs or ROOT / "build/bin").absolute() / f"switchback-{name}")

    def flags(self, *names: str) -> list[str]:
        """Those of `names` that were given, to pass on."""
        given = [name for name in names if getattr(self, name) is not None]
        return [word for name in given for word in (f"--{name}", str(getattr(self, name)))]


def parse() -> Options:
    parser = argparse.ArgumentParser(prog="scripts/soak", description=DESCRIPTION)
    add = parser.add_argument
    add("--seconds", type=float, metavar="S",
        help=f"until the restart (default: {Options.seconds})")
    add("--count", type=int, metavar="N", help=f"bots at once (default: {Options.count})")
    add("--link", action="append", metavar="SPEC",
        help=f"may be repeated (default: {len(LINKS)} links, from perfect to bad)")
    add("--level", metavar="NAME|FILE")
    add("--vehicle", metavar="NAME|FILE", help="default: each shipped one with a seat")
    add("--behavior", choices=["cruise", "swerve", "ram", "churn"], help="default: all four")
    add("--correction", choices=["replay", "direct"])
    add("--seed", type=int, metavar="N")
    add("--image", action="store_true", help="run the server in the container")
    add("--desktop", action="store_true", help="a desktop client joins for part of the run")
    add("--no-restart", action="store_true", help="end after --seconds")
    add("--ignore-memory", action="store_true", help="for sanitizers, which hold on to memory")
    add("--out", type=Path, metavar="DIR", help="keep the logs and the programs' reports here")
    add("--report", type=Path, metavar="FILE.html",
        help="default: report.html under --out, or else build/soak.html")
    add("--programs", type=Path, metavar="DIR", help="run the programs here, and build none")
    options = parser.parse_args(namespace=Options())
    if not 0 < options.seconds < math.inf:
        parser.error("--seconds must be positive")
    if not 0 < options.count <= MAX_BOTS:
        parser.error(f"--count must be from 1 to {MAX_BOTS}")
    for given in (options.level, options.vehicle):
        if options.image and given and ("/" in given or "." in given):
            parser.error(f'with --image, give a shipped name, not the file "{given}"')
    return options
