"""A plot over the time of a run, as SVG."""

import itertools
import math
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape

from soak.results import Run, clock

WIDTH, HEIGHT = 560, 220
LEFT, RIGHT, TOP, BOTTOM = 46, 542, 10, 190  # of the area within the axes
MAX_POINTS = 300  # of a line; a longer run has several samples to each
LONGEST_GAP_S = 5  # that a line bridges
LOG_FLOOR = 0.0001  # the bottom of a logarithmic axis
TIME_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400]

Point = tuple[float, float]


@dataclass
class Line:
    name: str
    points: list[tuple[float, float | None]]
    merge: Callable[[Iterable[float]], float] = statistics.fmean


def thinned(line: Line, duration: float) -> list[list[Point]]:
    """Its unbroken stretches."""
    stretches: list[list[Point]] = []
    for time, value in line.points:
        if value is None or not math.isfinite(value):
            continue
        if not stretches or time - stretches[-1][-1][0] > LONGEST_GAP_S:
            stretches.append([])
        stretches[-1].append((time, value))

    def merged(stretch: list[Point]) -> list[Point]:
        groups = itertools.groupby(stretch, lambda point: int(point[0] / duration * MAX_POINTS))
        columns = (list(zip(*group)) for _, group in groups)
        return [(statistics.fmean(times), line.merge(values)) for times, values in columns]

    return [merged(stretch) for stretch in stretches]


def round_step(top: float) -> float:
    """1, 2 or 5 times a power of ten, of which at most five reach `top`."""
    power = 10.0 ** math.floor(math.log10(top / 5))
    return next(power * digit for digit in (1, 2, 5, 10) if power * digit * 5 >= top)


def levels(highest: float, logarithmic: bool) -> list[float]:
    """Of the grid lines, from the lowest."""
    if logarithmic:
        decades = math.ceil(math.log10(max(highest / LOG_FLOOR, 10)))
        return [LOG_FLOOR * 10**decade for decade in range(decades + 1)]
    top = 1.05 * highest or 1
    step = round_step(top)
    return [step * index for index in range(math.ceil(top / step) + 1)]


class Plot:
    def __init__(self, run: Run, lines: list[Line], logarithmic: bool) -> None:
        self._run = run
        self._duration = max(run.duration, 1)
        self._lines = [thinned(line, self._duration) for line in lines]
        highest = max((y for line in self._lines for part in line for _, y in part), default=0)
        self._levels = levels(highest, logarithmic)
        self._logarithmic = logarithmic

    def svg(self, label: str) -> str:
        return (f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(label)}">'
                f'{"".join([*self._marks(), *self._axes(), *self._curves()])}</svg>')

    def _x(self, time: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * min(max(time / self._duration, 0), 1), 1)

    def _y(self, value: float) -> float:
        top = self._levels[-1]
        share = (math.log(max(value / LOG_FLOOR, 1), top / LOG_FLOOR) if self._logarithmic
                 else value / top)
        return round(BOTTOM - (BOTTOM - TOP) * share, 1)

    def _axes(self) -> Iterable[str]:
        for value in self._levels:
            y = self._y(value)
            yield f'<path class="grid" d="M{LEFT} {y}H{RIGHT}"/>'
            yield f'<text x="{LEFT - 6}" y="{y + 4}" text-anchor="end">{value:,g}</text>'
        step = next((step for step in TIME_STEPS_S if self._duration / step <= 8),
                    86400 * math.ceil(self._duration / 86400 / 8))
        for time in range(0, int(self._duration) + 1, step):
            yield (f'<text x="{self._x(time)}" y="{HEIGHT - 6}" text-anchor="middle">'
                   f"{clock(time)}</text>")

    def _marks(self) -> Iterable[str]:
        for kind, span in (("desktop", self._run.desktop_run), ("restart", self._run.restart)):
            if span:
                left, right = self._x(span.began), self._x(span.ended or self._duration)
                yield (f'<rect class="{kind}" x="{left}" y="{TOP}" height="{BOTTOM - TOP}" '
                       f'width="{max(right - left, 2):.1f}"/>')
        places = sorted({self._x(time) for time in self._run.vanishings()})
        yield f'<path class="vanishing" d="{"".join(f"M{x} {BOTTOM + 3}v7" for x in places)}"/>'

    def _curves(self) -> Iterable[str]:
        for index, line in reversed(list(enumerate(self._lines))):
            # The "h0" makes a dot of a lone point.
            path = "".join("M" + " ".join(f"{self._x(x)},{self._y(y)}" for x, y in part) + "h0"
                           for part in line)
            yield f'<path class="line line{index}" d="{path}"/>'
