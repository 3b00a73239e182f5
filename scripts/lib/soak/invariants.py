"""Judges a run."""

import bisect
import enum
import math
import statistics
from dataclasses import dataclass

from soak.results import MIB, Run, clock

SETTLED_S = 300  # memory is compared with its level then, or at halfway in a shorter run
SHORTEST_JUDGED_S = 40  # a shorter run is all warm-up
MEMORY_WINDOW_S = 10  # a level is the median of this long
GROWTH_SHARE = 0.05
WARM_UP_ALLOWANCE = 4 * MIB  # two huge pages, for a run that is too short to settle
FEWEST_TICKS_HZ = 54  # of 60
SEAT_KEPT_S = 60  # 10 s of silence and 30 s of grace, with time to spare


class Outcome(enum.Enum):
    HELD = "held"
    BROKEN = "BROKEN"
    NOT_JUDGED = "not judged"


@dataclass
class Verdict:
    invariant: str
    outcome: Outcome
    evidence: str


Finding = tuple[bool | None, str]  # whether it held, or None if that was not judged; and why


def programs(run: Run) -> Finding:
    problems = [f"the {name} ended with {program.how}" for name, program in run.exits.items()
                if program.status != 0 or program.early]
    problems += [run.abort_reason] if run.abort_reason else []
    return not problems, "; ".join(problems) or "each ended with status 0"


def health(run: Run) -> Finding:
    if run.scrape_failures:
        time, what = run.scrape_failures[0]
        count = len(run.scrape_failures)
        return False, f"{count} checks failed, the first at {clock(time)}: {what}"
    return (True, f"{len(run.server)} checks") if run.server else (None, "it never answered")


def all_join(run: Run) -> Finding:
    connected = run.exits["bots"].report["connected"]
    if connected < run.options.count and run.interrupted:
        return None, "the run was stopped first"
    return connected == run.options.count, f"{connected} of {run.options.count} joined"


def bots_keep_up(run: Run) -> Finding:
    """A busy machine breaks nothing, but the reader must know that the bots hardly drove."""
    rate = run.exits["bots"].report["ticks_hz"]
    if rate < FEWEST_TICKS_HZ:
        return None, f"only {rate:.0f} ticks a second: the bots need more of a processor"
    return True, f"{rate:.1f} ticks a second"


def none_dropped(run: Run) -> Finding:
    report = run.exits["bots"].report
    counts = [(sample.time, sample.lost) for sample in run.bots]
    if not run.interrupted:  # which counts every bot that is not in as having failed
        counts.append((run.duration, report["dropped"] + report["failed"] + report["retries"]))
    began, ended = (run.restart.began, run.restart.ended) if run.restart else (math.inf, None)
    steps = zip(counts, [(0, 0), *counts])
    losses = [(time, count - before) for (time, count), (_, before) in steps
              if count > before and not began <= time <= (ended or math.inf)]
    if losses:
        lost = sum(count for _, count in losses)
        return False, f"{lost} were dropped or could not join, the first at {clock(losses[0][0])}"
    return True, f"none in {report['joins']} joins"


def all_rejoin(run: Run) -> Finding:
    restart = run.restart
    if restart is None or (restart.ended is None and run.interrupted):
        return None, "there was no whole restart"
    if restart.ended is None:
        return False, "not every bot came back" if restart.same_key else "the key did not come back"
    stopped = "the container was gone" if run.options.image else "the server stopped"
    return True, (f"{stopped} in {restart.stop_seconds:.1f} s, and all were back "
                  f"{restart.ended - restart.began:.0f} s after the signal")


def no_leaked_players(run: Run) -> Finding:
    """A player may have two vehicles, and a bot that is leaving may still hold its last seat."""
    if not run.server:
        return None, "the server never answered"
    vanishings, count = run.vanishings(), run.options.count
    for sample in run.server:
        recent = (bisect.bisect(vanishings, sample.time + 2)
                  - bisect.bisect(vanishings, sample.time - SEAT_KEPT_S))
        allowed = count + recent + 3 + count // 8
        if sample.players > allowed or sample.vehicles > run.server[0].vehicles + 2 * allowed:
            return False, (f"{sample.players} players and {sample.vehicles} vehicles at "
                           f"{clock(sample.time)}, with {recent} bots lately vanished")
    away = max(sample.away for sample in run.server)
    return True, f"{len(vanishings)} vanished, and at most {away} seats were kept at once"


def states(run: Run) -> Finding:
    reports = [program.report for name, program in run.exits.items() if name.endswith("server")]
    if not any(reports) and any(sample.broken_states for sample in run.server):
        return False, "/metrics counted a broken state"
    non_finite, under = (sum(report["invariants"][name] for report in reports)
                         for name in ("non_finite", "under_ground"))
    ticks = sum(report["ticks"] for report in reports)
    return (ticks > 0 and non_finite + under == 0,
            f"{non_finite} non-finite and {under} under the ground, in {ticks:,} ticks")


def errors(run: Run) -> Finding:
    own, near = (run.exits["bots"].report[name] for name in ("own_error_m", "near_error_m"))
    if any(error is None or not math.isfinite(error) for error in [*own.values(), *near.values()]):
        return False, "an error is not finite"
    if own["ticks"] == 0:
        return None if run.interrupted else False, "no bot got a snapshot"
    return True, f"at p99, {own['p99']:.3f} m for their own and {near['p99']:.2f} m for others"


def memory(run: Run, samples: list[tuple[float, float]]) -> Finding:
    """Of one process, so up to the restart."""
    end = min(run.options.seconds, run.duration, run.restart.began if run.restart else math.inf)
    settled = min(SETTLED_S, end / 2)
    windows = [[size for time, size in samples if moment - MEMORY_WINDOW_S < time <= moment]
               for moment in (settled, end)]
    if run.options.ignore_memory:
        return None, "--ignore-memory"
    if end < SHORTEST_JUDGED_S or not all(windows):
        return None, f"that takes a run of {SHORTEST_JUDGED_S} s"
    if any(sample.connected < run.options.count for sample in run.bots if sample.time > settled):
        return None, f"bots were still joining at {clock(settled)}"
    early, late = (statistics.median(window) for window in windows)
    allowed = max(GROWTH_SHARE * early, WARM_UP_ALLOWANCE if settled < SETTLED_S else 0)
    return late - early <= allowed, (
        f"{early / MIB:.1f} MiB at {clock(settled)} and {late / MIB:.1f} MiB at {clock(end)}: "
        f"{late / early - 1:+.1%}, of {allowed / early:.1%} allowed")


def server_memory(run: Run) -> Finding:
    return memory(run, [(sample.time, sample.memory) for sample in run.server if sample.life == 0])


def bots_memory(run: Run) -> Finding:
    return memory(run, [(sample.time, sample.memory) for sample in run.bots if sample.memory])


def desktop(run: Run) -> Finding:
    if run.desktop_run is None or run.desktop_run.ended is None:
        return None, "the run ended first" if run.options.desktop else "that takes --desktop"
    program = run.exits["desktop client"]
    if program.status != 0:
        return False, f"it ended with {program.how}"
    if not run.desktop_run.screenshot:
        return None if run.interrupted else False, "it drew no picture"
    return True, f"from {clock(run.desktop_run.began)} to {clock(run.desktop_run.ended)}"


INVARIANTS = {
    "No program crashes, hangs or ends early": programs,
    "/healthz and /metrics always answer": health,
    "Every bot joins": all_join,
    "The bots keep up with the clock": bots_keep_up,
    "No bot is dropped or refused, but for the restart": none_dropped,
    "After a restart, all come back to the same key": all_rejoin,
    "Players and vehicles do not pile up": no_leaked_players,
    "Every state is finite and over the ground": states,
    "The bots' errors are finite": errors,
    "The server's memory stays level": server_memory,
    "The bots' memory stays level": bots_memory,
    "A desktop client joins and draws": desktop,
}


def judge(run: Run) -> list[Verdict]:
    outcomes = {True: Outcome.HELD, False: Outcome.BROKEN, None: Outcome.NOT_JUDGED}
    verdicts = []
    for invariant, check in INVARIANTS.items():
        try:
            held, evidence = check(run)
        except KeyError as key:
            # A run that was cut short has failed for its own reason.
            held = None if run.abort_reason or run.interrupted else False
            evidence = f"a report is missing, or lacks {key}"
        verdicts.append(Verdict(invariant, outcomes[held], evidence))
    return verdicts


def conclusion(run: Run, verdicts: list[Verdict]) -> str:
    if any(verdict.outcome is Outcome.BROKEN for verdict in verdicts):
        return "FAILED"
    return "interrupted" if run.interrupted else "passed"
