"""The report: one HTML page that needs no other file."""

import base64
import datetime
import json
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from soak.invariants import Verdict, conclusion
from soak.plot import Line, Plot
from soak.results import MIB, BotsSample, Run, ServerSample, clock


def points(samples: Sequence[ServerSample | BotsSample], field: str,
           unit: float = 1) -> list[tuple[float, float | None]]:
    values = ((sample.time, getattr(sample, field)) for sample in samples)
    return [(time, None if value is None else value / unit) for time, value in values]


def plots(run: Run) -> dict[str, list[Line]]:
    server, bots = run.server, run.bots
    # A process's first sample has no rates.
    rates = [sample for before, sample in zip(server, server[1:]) if sample.life == before.life]
    return {
        "Tick time, ms": [Line("mean", points(rates, "mean_tick_ms")),
                          Line("slowest, rounded up", points(rates, "slowest_tick_ms"), max)],
        "Resident memory, MiB": [Line("server", points(server, "memory", MIB)),
                                 Line("bots", points(bots, "memory", MIB))],
        "The server's bandwidth, kbit/s": [Line("sent", points(rates, "kbits_sent")),
                                           Line("received", points(rates, "kbits_received"))],
        "Population": [Line("bots playing", points(bots, "playing")),
                       Line("seats kept", points(server, "away")),
                       Line("vehicles", points(server, "vehicles"))],
        "Error of a bot's own vehicle, m": [Line("median", points(bots, "own_p50")),
                                            Line("p99", points(bots, "own_p99"))],
        "Error of nearby vehicles, m": [Line("p99", points(bots, "near_p99"))],
        "Corrections a second": [Line(name, points(bots, name)) for name in ("ignored", "blended")],
        "Teleports a second": [Line("teleported", points(bots, "teleported"))],
    }


def key(style: str, name: str) -> str:
    return f'<span class="key"><i class="{style}"></i>{escape(name)}</span> '


def figure(run: Run, title: str, lines: list[Line]) -> str:
    keys = "".join(key(f"line{index}", line.name) for index, line in enumerate(lines))
    # An outage makes errors a thousand times the usual.
    plot = Plot(run, lines, logarithmic=title.startswith("Error"))
    return (f"<figure><figcaption><b>{escape(title)}</b> {keys}</figcaption>"
            f"{plot.svg(title)}</figure>")


def facts(run: Run) -> Iterable[tuple[str, str]]:
    options = run.options
    yield "Server", "in the container" if options.image else options.program("server")
    yield "Level", options.level or "the default"
    yield "Vehicles", options.vehicle or "each that has a seat"
    yield "Behaviors", options.behavior or "cruise, swerve, ram and churn"
    yield "Links", "; ".join(options.links)
    if "server" in run.exits and "tick_ms" in (server := run.exits["server"].report):
        yield "Tick time", ("{p50:.2f} ms at the median, {p99:.2f} ms at p99, {max:.1f} ms at most"
                            .format_map(server["tick_ms"]) + f"; {server['late_ticks']} ticks late")
    if "bots" in run.exits and "kbits_down" in (bots := run.exits["bots"].report):
        yield "One bot", ("{kbits_down:.0f} kbit/s down, {kbits_up:.0f} kbit/s up, "
                          "{mean_speed_mps:.1f} m/s, {ticks_hz:.1f} ticks a second"
                          .format_map(bots))


def body(run: Run, verdicts: list[Verdict]) -> Iterable[str]:
    word = conclusion(run, verdicts)
    ended = datetime.datetime.now().astimezone().strftime("%Y-%m-%d %H:%M %Z")
    yield f'<h1>Soak <span class="{word.lower()}">{word}</span></h1>'
    yield f'<p class="aside">{run.options.count} bots for {clock(run.duration)}, until {ended}</p>'
    yield "<h2>Invariants</h2><table>"
    for verdict in verdicts:
        yield (f'<tr><th>{escape(verdict.invariant)}</th><td class="outcome '
               f'{verdict.outcome.name.lower()}">{verdict.outcome.value}</td>'
               f"<td>{escape(verdict.evidence)}</td></tr>")
    yield "</table><h2>Over time</h2><p>"
    yield key("restart", "the restart, until every bot is back")
    yield key("vanishing", "a bot vanishes")
    yield key("desktop", "the desktop client") if run.desktop_run else ""
    yield '</p><div class="plots">'
    yield from (figure(run, title, lines) for title, lines in plots(run).items())
    yield "</div><h2>The run</h2><table>"
    yield from (f"<tr><th>{name}</th><td>{escape(value)}</td></tr>" for name, value in facts(run))
    yield "</table>"
    if run.desktop_run and run.desktop_run.screenshot:
        picture = base64.b64encode(run.desktop_run.screenshot).decode()
        yield "<h2>The desktop client's last frame</h2>"
        yield f'<img alt="The last frame" src="data:image/png;base64,{picture}">'
    yield "<h2>Logs and reports</h2>"
    for name, program in run.exits.items():
        report = json.dumps(program.report, indent=2) if program.report else ""
        yield (f"<details{' open' if program.status != 0 else ''}>"
               f"<summary>The {name}: {escape(program.how)}</summary>"
               f"<pre>{escape(program.log_tail)}</pre><pre>{escape(report)}</pre></details>")


def render(run: Run, verdicts: list[Verdict]) -> str:
    style = Path(__file__).with_name("html_report.css").read_text(encoding="utf-8")
    return "\n".join([
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        f"<title>Soak {conclusion(run, verdicts)}</title><style>{style}</style>",
        *body(run, verdicts), "</html>\n"])
