"""All that was seen in a run, as plain data. Times are seconds since the bots were started."""

from dataclasses import dataclass, field

from soak.options import Options
from soak.child_process import Json

MIB = 1 << 20


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


@dataclass(slots=True)
class ServerSample:
    time: float
    life: int = 0  # 1 after the restart
    memory: float = 0  # resident bytes
    mean_tick_ms: float = 0
    slowest_tick_ms: float = 0  # the upper bound of its bucket
    kbits_sent: float = 0
    kbits_received: float = 0
    players: int = 0  # with those who are away
    away: int = 0
    vehicles: int = 0
    broken_states: int = 0


@dataclass(slots=True)
class BotsSample:
    """From a line of the bots' --progress."""
    time: float
    memory: float | None = None
    # So far.
    connected: int = 0
    lost: int = 0  # drops, and attempts to join that failed
    vanished: int = 0
    joins: int = 0
    # Now, or in the last second.
    playing: int = 0
    rejoining: int = 0
    oldest_connection: float = 0
    own_p50: float | None = None  # m
    own_p99: float | None = None
    near_p99: float | None = None
    ignored: int = 0
    blended: int = 0
    teleported: int = 0

    @staticmethod
    def of(line: Json, time: float, memory: float | None) -> "BotsSample":
        def error(whose: str, rank: str) -> float | None:
            errors = line[f"{whose}_error_m"]
            return errors[rank] if errors["ticks"] else None

        counts = line["corrections"]
        return BotsSample(
            time, memory, line["connected"], line["dropped"] + line["failed"] + line["retries"],
            line["vanished"], line["joins"], line["playing"], line["rejoining"],
            line["oldest_connection_s"], error("own", "p50"), error("own", "p99"),
            error("near", "p99"), counts["ignored"], counts["blended"], counts["teleported"])


@dataclass
class Restart:
    began: float
    stop_seconds: float = 0  # from SIGTERM to the exit
    same_key: bool = False
    ended: float | None = None  # when every bot was back


@dataclass
class DesktopSession:
    """The desktop client's."""
    began: float
    ended: float | None = None
    screenshot: bytes = b""


@dataclass
class ProgramExit:
    """Of one program."""
    status: int = 0
    how: str = "status 0"
    early: bool = False  # before it was told to
    log_tail: str = ""
    report: Json = field(default_factory=dict)


@dataclass
class Run:
    options: Options
    server: list[ServerSample] = field(default_factory=list)
    bots: list[BotsSample] = field(default_factory=list)
    scrape_failures: list[tuple[float, str]] = field(default_factory=list)
    restart: Restart | None = None
    desktop_run: DesktopSession | None = None
    exits: dict[str, ProgramExit] = field(default_factory=dict)
    abort_reason: str | None = None  # why it could not go on
    interrupted: bool = False

    @property
    def duration(self) -> float:
        return max(self.server[-1].time if self.server else 0,
                   self.bots[-1].time if self.bots else 0)

    def vanishings(self) -> list[float]:
        before = [0, *(sample.vanished for sample in self.bots)]
        return [sample.time for sample, earlier in zip(self.bots, before)
                for _ in range(sample.vanished - earlier)]
