"""Times a vehicle's whole step in Switchback and in its peers, which take turns on each scene."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from output_file import check_output, write_file

PROGRAMS = Path(__file__).resolve().parents[3] / "build-ship" / "tests" / "bin"
SIZES = [64, 256, 1024, 4096, 10240]
# An engine runs as bench-physics-NAME. A peer with no such program is left out.
OURS = "switchback"
PEERS = ["switchback_full", "bullet", "bullet_tuned", "jolt_ray", "jolt_cylinder"]
# How many times as fast as a peer we must be in each scene, at the standard size.
TARGETS: dict[str, dict[str, float]] = {
    "driving": {"bullet": 2, "jolt_ray": 3, "jolt_cylinder": 15},
    "overturned": {"bullet": 2, "jolt_ray": 1.5, "jolt_cylinder": 1.5},
    "pile-up": {"bullet_tuned": 1, "jolt_ray": 2, "jolt_cylinder": 2},
    "mesh": {"jolt_cylinder": 8},
}
SCENES = [*TARGETS, "mixed", "scale"]
STANDARD_SIZE = 1024
MOST_GROWTH = 1.3  # of a vehicle's cost, from the standard size to the largest
THREADED_SIZE = 4096
LEAST_GAIN = 1.7  # from a second thread

Turns = list[dict[str, float]]  # the costs of a vehicle-tick in each, by name
Results = dict[str, object]


class Trial(NamedTuple):
    engine: str
    scene: str
    vehicles: int
    threads: int = 1


class Figure(NamedTuple):
    """The median of the turns, and the quartiles around it."""
    low: float
    median: float
    high: float

    def __str__(self) -> str:
        return f"{self.median:.2f} ({self.low:.2f} to {self.high:.2f})"


def cost(turns: Turns, name: str = "us") -> Figure:
    return Figure(*statistics.quantiles(turn[name] for turn in turns))


def ratio(turns: Turns, to: Turns, name: str = "us") -> Figure:
    """Turn by turn, so that what slows the whole machine for a while cancels."""
    return Figure(*statistics.quantiles(a[name] / b[name] for a, b in zip(turns, to)))


def program(engine: str) -> Path:
    return PROGRAMS / f"bench-physics-{engine}"


def run_round(trials: list[Trial], turns: list[Turns]) -> None:
    """Runs each trial once. All stay alive, and one at a time steps a few ticks."""
    with ExitStack() as stack:
        def start(trial: Trial) -> subprocess.Popen[str]:
            command = [str(program(trial.engine)), "--turns", "--scene", trial.scene,
                       "--vehicles", str(trial.vehicles), "--threads", str(trial.threads)]
            return stack.enter_context(subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1))

        def answer(trial: Trial, process: subprocess.Popen[str]) -> dict[str, float]:
            assert process.stdout
            if not (line := process.stdout.readline()):
                sys.exit(f"bench: {trial.engine} failed the scene \"{trial.scene}\"")
            return dict(json.loads(line))

        running = [(trial, start(trial)) for trial in trials]
        for trial, process in running:
            answer(trial, process)  # once it has warmed up
        finished = False
        while not finished:
            for (trial, process), own in zip(running, turns):
                print(file=process.stdin)
                costs = answer(trial, process)
                if not (finished := "in_place" in costs):
                    own.append(costs)


def take_turns(trials: list[Trial], rounds: int) -> list[Turns]:
    turns: list[Turns] = [[] for _ in trials]
    for _ in range(rounds):
        run_round(trials, turns)
    return turns


def measure(scene: str, vehicles: int, rounds: int) -> dict[str, Turns]:
    engines = [OURS, *(peer for peer in PEERS if program(peer).exists())]
    trials = [Trial(engine, scene, vehicles) for engine in engines]
    return dict(zip(engines, take_turns(trials, rounds)))


def verdict(target: str, reached: bool) -> str:
    return f", target {target}: {'met' if reached else 'MISSED'}"


def describe(name: str, turns: Turns, results: Results) -> str:
    instructions = cost(turns, "instructions").median
    results[name] = {"us": cost(turns)._asdict(), "instructions": instructions or None}
    counted = f"{instructions:7.0f} instructions  " if instructions else ""
    return f"  {name:<16}{cost(turns)!s:<24}{counted}"


def compare(scene: str, vehicles: int, rounds: int, results: Results) -> bool:
    """Prints a scene's table, and tells whether it meets the targets."""
    turns = measure(scene, vehicles, rounds)
    print(f"{scene}, {vehicles} vehicles: microseconds of CPU per vehicle-tick, in "
          f"{len(turns[OURS])} turns")
    print(describe(OURS, turns[OURS], results))
    met = True
    for peer in PEERS:
        if peer not in turns:
            print(f"  {peer:<16}left out")
            continue
        speed = ratio(turns[peer], turns[OURS])
        results[f"{OURS}_against_{peer}"] = speed._asdict()
        line = f"{OURS} is {speed} times as fast"
        if vehicles == STANDARD_SIZE and (target := TARGETS[scene].get(peer)):
            line += verdict(f"{target:g}", speed.median >= target)
            met &= speed.median >= target
        print(describe(peer, turns[peer], results) + line, flush=True)
    return met


def measure_mixed(vehicles: int, rounds: int, results: Results) -> None:
    trials = [Trial(OURS, scene, vehicles) for scene in ("mixed", "driving")]
    mixed, sedans = take_turns(trials, rounds)
    results["against_driving"] = ratio(mixed, sedans)._asdict()
    print(f"mixed, {vehicles} vehicles: microseconds of CPU per vehicle-tick, in "
          f"{len(mixed)} turns")
    print(f"{describe(OURS, mixed, results)}{ratio(mixed, sedans)} times the cost of driving",
          flush=True)


def measure_scale(rounds: int, results: Results) -> bool:
    large, small = take_turns([Trial(OURS, "driving", n) for n in (SIZES[-1], STANDARD_SIZE)],
                              rounds)
    growth = ratio(large, small)
    results["growth"] = growth._asdict()
    met = growth.median <= MOST_GROWTH
    print(f"a vehicle costs {growth} times as much among {SIZES[-1]} as among "
          f"{STANDARD_SIZE}{verdict(f'{MOST_GROWTH} at most', met)}", flush=True)
    if len(os.sched_getaffinity(0)) < 2:
        print("two threads: left out, with one core")
        return met
    one, two = take_turns([Trial(OURS, "driving", THREADED_SIZE, n) for n in (1, 2)], rounds)
    gain = ratio(one, two, "wall_us")
    results["two_threads"] = gain._asdict()
    print(f"two threads are {gain} times as fast as one among {THREADED_SIZE}, "
          f"by the clock{verdict(f'{LEAST_GAIN}', gain.median >= LEAST_GAIN)}", flush=True)
    return met and gain.median >= LEAST_GAIN


def plot(sizes: dict[int, dict[str, float]], file: Path) -> None:
    engines = list(sizes[SIZES[0]])
    rows = [" ".join(map(str, [size, *(costs[engine] for engine in engines)]))
            for size, costs in sizes.items()]
    lines = [f"$costs using 1:{column} with linespoints linewidth 2 pointtype 7 title '{engine}'"
             for column, engine in enumerate(engines, start=2)]
    script = ["$costs << END", *rows, "END",
              "set terminal svg size 720,400 font 'sans,13' background 'white' noenhanced",
              "set logscale xy", "set grid", "set key outside", "set yrange [1:50]",
              "set xrange [50:13000]", f"set xtics ({', '.join(map(str, SIZES))})",
              "set ytics (1, 2, 5, 10, 20, 50)", "set xlabel 'vehicles, driving'",
              "set ylabel 'microseconds per vehicle-tick'", "plot " + ", ".join(lines)]
    drawn = subprocess.run(["gnuplot"], input="\n".join(script).encode(), stdout=subprocess.PIPE,
                           check=True)
    write_file(file, drawn.stdout)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench physics", description=__doc__)
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the figures here too")
    parser.add_argument("--scene", choices=SCENES, action="append",
                        help="scale is growth with size, and two threads (default: all)")
    parser.add_argument("--vehicles", type=int, default=STANDARD_SIZE, metavar="N",
                        help="default: %(default)s, the size at which the targets apply")
    parser.add_argument("--rounds", type=int, default=3, metavar="N",
                        help="times that each engine runs each scene (default: %(default)s)")
    parser.add_argument("--sizes", action="store_true",
                        help=f"also drive {SIZES[0]} to {SIZES[-1]} vehicles, once each")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="as --sizes, and plot them")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or not 1 <= arguments.vehicles <= 16384:
        parser.error("--rounds must be at least 1, and --vehicles from 1 to 16384")
    try:
        if arguments.json:
            check_output(arguments.json, "JSON", [arguments.plot])
        if arguments.plot:
            check_output(arguments.plot, "an SVG picture")
    except OSError as error:
        parser.error(str(error))
    return arguments


def main() -> int:
    arguments = parse()
    results: Results = {}
    met = True
    for scene in arguments.scene or SCENES:
        own: Results = {}
        results[scene] = own
        if scene == "scale":
            met &= measure_scale(arguments.rounds, own)
        elif scene == "mixed":
            measure_mixed(arguments.vehicles, arguments.rounds, own)
        else:
            met &= compare(scene, arguments.vehicles, arguments.rounds, own)
    if arguments.sizes or arguments.plot:
        results["sizes"] = sizes = {
            size: {name: cost(turns).median for name, turns in measure("driving", size, 1).items()}
            for size in SIZES}
        for size, costs in sizes.items():
            print(f"driving, {size:5} vehicles:",
                  *(f"{engine} {each:.2f}" for engine, each in costs.items()))
        if arguments.plot:
            plot(sizes, arguments.plot)
    if arguments.json:
        write_file(arguments.json, (json.dumps(results, indent=2) + "\n").encode())
    return 0 if met else 1


sys.exit(main())
