"""Runs switchback-server with a crowd of light bots, beside a bare ENet loop that moves the same
packets, and then with fully predicting bots. In virtual time, it then doubles the crowd, and finds
the longest tick of each mode. All of it is on loopback and on two cores."""

import argparse
import json
import operator
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from arena import write_level
from output_file import check_output, write_file
from running import Program, cores_used

BUILD = Path(__file__).resolve().parents[3] / "build-ship"
TICK_RATE = 60
SNAPSHOT_RATE = 20
IN_VIEW = 32
PREDICTING_BOTS = 64
MAX_COUNT = 2000
LONGEST_TICK_MS = 8
TRIES = 3  # of a game whose longest tick is over half of that, since noise only adds time
NEARLY = 0.99  # of a rate
HEADERS = 38  # bytes of IP, UDP and ENet on a datagram that holds one packet
SPARE_SECONDS = 300  # after which a program that was never stopped ends by itself

Figures = dict[str, Any]
Check = tuple[str, float, str, float]  # what, the figure, a comparison, the target
COMPARISONS = {"at least": operator.ge, "at most": operator.le}


def play(folder: Path, arguments: argparse.Namespace, ready: str, server_words: list[object],
         bot_words: list[object], apart: bool) -> Figures:
    """Measures from when the bots log `ready`. With `apart`, each program keeps to one core."""
    seconds = arguments.seconds
    limit = ["--seconds", seconds + SPARE_SECONDS]
    with Program(folder / "server.log", BUILD / "bin/switchback-server", "--bind", "127.0.0.1",
                 "--port", 0, "--state-dir", folder, "--report", folder / "server.json", *limit,
                 *server_words) as server, \
         Program(folder / "bots.log", BUILD / "bin/switchback-bots", "--connect",
                 f"127.0.0.1:{server.await_port()}", "--report", folder / "bots.json", *limit,
                 *bot_words) as bots:
        if apart:
            server.pin(0)
            bots.pin(1)
        bots.await_log(ready)
        cores = cores_used([server, bots], seconds)
        megabytes = server.peak_megabytes()
        bots.stop()
        server.stop()
    reports = {name: json.loads((folder / f"{name}.json").read_bytes())
               for name in ("server", "bots")}
    return {"server_cores": cores[0], "bots_cores": cores[1], "megabytes": megabytes, **reports}


def bare_loop(folder: Path, seconds: float, peers: int, up: int, down: int) -> Figures:
    words = [BUILD / "tests/bin/bench-server-bare", "--peers", peers, "--seconds",
             seconds + SPARE_SECONDS]
    with Program(folder / "bare-server.log", *words, "--bytes", down) as server, \
         Program(folder / "bare-clients.log", *words, "--bytes", up, "--port",
                 server.await_port()) as clients:
        server.pin(0)
        clients.pin(1)
        server.await_log("all are connected")
        cores = cores_used([server], seconds)[0]
        clients.child.terminate()
        taken = json.loads(server.stop())
        given = json.loads(clients.child.communicate()[0])
    return {"cores": cores, "input_bytes": up, "snapshot_bytes": down, "up": taken, "down": given}


def common_checks(run: Figures, count: int) -> list[Check]:
    server, bots = run["server"], run["bots"]
    return [
        ("bots that drove", bots["connected"], "at least", count),
        ("bots dropped", bots["dropped"], "at most", 0),
        ("mean speed, m/s", bots["mean_speed_mps"], "at least", 6),
        ("late ticks, %", 100 * server["late_ticks"] / server["ticks"], "at most", 1),
        ("ticks at a lowered snapshot rate", server["overload"]["ticks"], "at most", 0),
    ]


def crowd(folder: Path, arguments: argparse.Namespace) -> tuple[Figures, list[Check]]:
    count = arguments.count
    run = play(folder, arguments, "up to speed",
               ["--level", write_level(folder, count), "--vehicle", "sedan", "--max-players", count,
                "--max-in-view", IN_VIEW + 1, "--threads", arguments.threads],
               ["--light", "--count", count], apart=arguments.threads == 1)
    server, bots, light = run["server"], run["bots"], run["bots"]["light"]

    # ENet's own pings and acknowledgments are in both runs, so those datagrams' bytes are left out.
    def packet_size(way: str, packets_hz: float) -> int:
        ping_bytes = 2 * (8 + 8)
        headers = light[f"datagrams_{way}_hz"] * (HEADERS - 8)
        payload: float = bots[f"kbits_{way}"] * 125 - headers
        return round((payload - ping_bytes) / packets_hz - 8)

    bare = bare_loop(folder, arguments.seconds, count, packet_size("up", light["inputs_hz"]),
                     packet_size("down", light["snapshots_hz"]))
    run |= {"bare": bare, "times_bare": run["server_cores"] / bare["cores"]}
    arrived = min(1, server["datagrams_received"] / light["datagrams_sent_in_all"])
    print(f"{count} light bots for {arguments.seconds:g} s. CPU per tick: the server "
          f"{run['server_cores'] * 1000 / TICK_RATE:.2f} ms, the bare loop "
          f"{bare['cores'] * 1000 / TICK_RATE:.2f} ms, the bots "
          f"{run['bots_cores'] * 1000 / TICK_RATE:.2f} ms. Inputs have {bare['input_bytes']} bytes "
          f"and snapshots {bare['snapshot_bytes']}, "
          f"with {light['updates_per_snapshot']:.1f} updates")
    inputs, snapshots = NEARLY * TICK_RATE, NEARLY * SNAPSHOT_RATE
    return run, [
        *common_checks(run, count),
        ("inputs from each bot, Hz", light["inputs_hz"] * arrived, "at least", inputs),
        ("datagrams from each bot, Hz", light["datagrams_up_hz"] * arrived, "at least", inputs),
        ("the server's ticks, Hz", light["server_ticks_hz"], "at least", inputs),
        ("snapshots to the worst served bot, Hz", light["fewest_snapshots_hz"],
         "at least", snapshots),
        ("unreadable messages", light["unreadable"] + server["bad_messages"], "at most", 0),
        ("fewest other vehicles in view", light["fewest_in_view"], "at least", IN_VIEW),
        ("updates in a snapshot", light["updates_per_snapshot"], "at least", NEARLY * IN_VIEW),
        ("snapshots with a full view, %", 100 * server["full_views"] / server["snapshots"],
         "at least", 99),
        ("bare loop: inputs, Hz", bare["up"]["packets_hz"], "at least", inputs),
        ("bare loop: snapshots, Hz", bare["down"]["packets_hz"], "at least", snapshots),
        ("CPU, times the bare loop's", run["times_bare"], "at most", 1.7),
        ("peak memory, MB", run["megabytes"], "at most", 300),
    ]


def predicting(folder: Path, arguments: argparse.Namespace) -> tuple[Figures, list[Check]]:
    run = play(folder, arguments, "bots have joined", [],
               ["--count", PREDICTING_BOTS, "--threads", 2], apart=False)
    print(f"{PREDICTING_BOTS} predicting bots on the valley for {arguments.seconds:g} s. Cores: "
          f"the server {run['server_cores']:.2f}, the bots {run['bots_cores']:.2f}")
    return run, [
        *common_checks(run, PREDICTING_BOTS),
        ("ticks of each bot, Hz", run["bots"]["ticks_hz"], "at least", NEARLY * TICK_RATE),
        ("cores of both", run["server_cores"] + run["bots_cores"], "at most", 1.9),
    ]


def json_lines(program: str, *words: object) -> list[Figures]:
    done = subprocess.run([BUILD / "tests/bin" / program, *map(str, words)],
                          stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def growth(folder: Path, arguments: argparse.Namespace) -> tuple[Figures, list[Check]]:
    count = arguments.count
    [run] = json_lines("bench-server-growth", "--level", write_level(folder, 2 * count),
                       "--count", count, "--in-view", IN_VIEW)
    small, large = run["small"], run["large"]
    print(f"In virtual time, a player's tick takes {small['us']:.2f} µs among {count}, "
          f"and {large['us']:.2f} µs among {2 * count}")

    def least(figure: str) -> float:
        return float(min(small[figure], large[figure]))

    return run, [
        ("players of the larger", large["players"], "at least", 2 * count),
        ("mean speed, m/s", least("mean_speed_mps"), "at least", 6),
        ("inputs from each bot, Hz", least("inputs_hz"), "at least", NEARLY * TICK_RATE),
        ("snapshots to each bot, Hz", least("snapshots_hz"), "at least", NEARLY * SNAPSHOT_RATE),
        ("snapshots with a full view, %", 100 * least("full_views"), "at least", 99),
        ("a player's cost, times the smaller's", run["ratio"], "at most", 1.15),
    ]


def modes(_folder: Path, _arguments: argparse.Namespace) -> tuple[Figures, list[Check]]:
    games = json_lines("bench-server-modes")
    for game in games:
        for _ in range(TRIES - 1):
            if game["cpu_ms"] > LONGEST_TICK_MS / 2:
                [again] = json_lines("bench-server-modes", "--mode", game["mode"],
                                     "--level", game["level"])
                if again["cpu_ms"] < game["cpu_ms"]:
                    game |= again
    print(f"The longest tick of each mode, in ms of CPU, over {len(games)} games")
    worst = {game["mode"]: game for game in sorted(games, key=operator.itemgetter("cpu_ms"))}
    # CPU time would not show a wait for the disk, or for a job of planning.
    [paced] = json_lines("bench-server-modes", "--mode", "salvage", "--level",
                         worst["salvage"]["level"], "--paced", "--seconds", 30)
    checks: list[Check] = [(f"{mode}, on {game['level']}", game["cpu_ms"], "at most",
                            LONGEST_TICK_MS) for mode, game in sorted(worst.items())]
    checks.append(("salvage, by the clock", paced["clock_ms"], "at most", LONGEST_TICK_MS))
    return {"games": games, "paced": paced}, checks


CASES = {"light": crowd, "predicting": predicting, "growth": growth, "modes": modes}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench server", description=__doc__)
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the figures here too")
    parser.add_argument("--case", choices=CASES, action="append", help="default: all")
    parser.add_argument("--count", type=int, default=1000, metavar="N",
                        help="light bots (default: %(default)s)")
    parser.add_argument("--seconds", type=float, default=60, metavar="S",
                        help="of each measurement in real time (default: %(default)s)")
    parser.add_argument("--threads", type=int, default=1, metavar="N",
                        help="the server's, with light bots (default: %(default)s)")
    arguments = parser.parse_args()
    if not (IN_VIEW < arguments.count <= MAX_COUNT and 1 <= arguments.seconds <= 3600):
        parser.error(f"--count must be from {IN_VIEW + 1} to {MAX_COUNT}, "
                     "and --seconds from 1 to 3600")
    try:
        if arguments.json:
            check_output(arguments.json, "JSON")
    except OSError as error:
        parser.error(f"--json: {error}")
    return arguments


def main() -> int:
    arguments = parse()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    results: Figures = {"format": 1}
    all_met = True
    for name in arguments.case or CASES:
        with tempfile.TemporaryDirectory() as folder:
            results[name], checks = CASES[name](Path(folder), arguments)
        for what, figure, comparison, target in checks:
            met = COMPARISONS[comparison](figure, target)
            print(f"  {what:<40}{figure:9.2f}  {comparison} {target:g}: "
                  f"{'met' if met else 'MISSED'}", flush=True)
            all_met &= met
    if arguments.json:
        write_file(arguments.json, (json.dumps(results, indent=2) + "\n").encode())
    return 0 if all_met else 1


sys.exit(main())
