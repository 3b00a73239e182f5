"""Reads a server's /healthz and /metrics."""

import http.client
import math
import re

from soak.results import ServerSample

TIMEOUT_S = 10
TICKS = "switchback_tick_duration_seconds"


def get(address: str, path: str) -> tuple[int, str]:
    connection = http.client.HTTPConnection(address, timeout=TIMEOUT_S)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode(errors="replace")
    finally:
        connection.close()


def parse_metrics(text: str) -> dict[str, float]:
    """By series, with its labels as written."""
    rows = (line.rsplit(" ", 1) for line in text.splitlines() if line and not line.startswith("#"))
    return {series: float(value) for series, value in rows}


class Scraper:
    """Of one server process, whose counters it turns into rates."""

    def __init__(self, address: str, life: int) -> None:
        self._address = address
        self._life = life
        self._before: tuple[float, dict[str, float]] | None = None

    def sample(self, time: float) -> ServerSample | str:
        """The figures, or else what is wrong."""
        try:
            status, health = get(self._address, "/healthz")
            if status != 200:
                return f"/healthz answered {status} {health.strip()}"
            return self._figures(time, parse_metrics(get(self._address, "/metrics")[1]))
        except (OSError, http.client.HTTPException, ValueError) as error:
            return f"no usable answer: {error}"
        except KeyError as series:
            return f"/metrics lacks {series}"

    def _figures(self, time: float, now: dict[str, float]) -> ServerSample:
        then, before = self._before or (time, now)
        self._before = time, now

        def rise(series: str) -> float:
            return now[series] - before[series]

        def rate(series: str) -> float:
            return rise(series) / (time - then) if time > then else 0

        def total(name: str) -> int:
            return round(sum(now[series] for series in now if series.startswith(name + "{")))

        ticks = rise(f"{TICKS}_count")
        buckets = (re.fullmatch(rf'{TICKS}_bucket{{le="(.+)"}}', series) for series in now)
        bounds = {float(bucket[1]): rise(bucket[0]) for bucket in buckets if bucket}
        slowest = min((bound for bound, count in bounds.items() if count >= ticks), default=0)
        last_bound = max(filter(math.isfinite, bounds), default=0)
        return ServerSample(
            time=time, life=self._life, memory=now["process_resident_memory_bytes"],
            mean_tick_ms=1000 * rise(f"{TICKS}_sum") / ticks if ticks else 0,
            slowest_tick_ms=1000 * min(slowest, last_bound),
            kbits_sent=rate("switchback_sent_bytes_total") / 125,
            kbits_received=rate("switchback_received_bytes_total") / 125,
            players=total("switchback_players"),
            away=round(now['switchback_players{state="away"}']),
            vehicles=round(now["switchback_vehicles"]),
            broken_states=total("switchback_broken_invariants_total"))
