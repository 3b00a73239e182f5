"""Times a vehicle's whole step in Switchback and in its peers, which take turns on each scene."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from output_file import check_output, write_file
from typing import NamedTuple

PROGRAMS = Path(__file__).resolve().parents[3] / "build-ship" / "tests" / "bin"
SCENES = ["driving", "overturned", "pile-up", "mesh"]
SIZES = [64, 256, 1024, 4096, 10240]
# An engine runs as bench-physics-NAME. A peer with no such program is left out.
OURS = "switchback"
PEERS = ["switchback_full", "bullet", "bullet_tuned", "jolt_ray", "jolt_cylinder"]
# How many times as fast as a peer we must be, at the standard size.
TARGETS: dict[str, dict[str, float]] = {
    "driving": {"bullet": 2, "jolt_ray": 3, "jolt_cylinder": 10},
    "overturned": {"bullet": 2, "jolt_ray": 1.5, "jolt_cylinder": 1.5},
    "pile-up": {"jolt_ray": 1, "jolt_cylinder": 1},
    "mesh": {"jolt_cylinder": 2},
}
STANDARD_SIZE = 1024
MOST_GROWTH = 1.3  # of a vehicle's cost, from the standard size to the largest
THREADED_SIZE = 4096
LEAST_GAIN = 1.5  # from a second thread

Costs = dict[str, float | None]  # microseconds per vehicle-tick, by engine


class Trial(NamedTuple):
    engine: str
    scene: str
    vehicles: int
    threads: int = 1


def program(engine: str) -> Path:
    return PROGRAMS / f"bench-physics-{engine}"


def run(trial: Trial, figure: str) -> float:
    command = [str(program(trial.engine)), "--scene", trial.scene,
               "--vehicles", str(trial.vehicles), "--threads", str(trial.threads)]
    result = subprocess.run(command, check=False, stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        sys.exit(f"bench: {trial.engine} failed the scene \"{trial.scene}\"")
    return float(json.loads(result.stdout)[figure])


def take_turns(trials: list[Trial], rounds: int, figure: str = "us") -> list[float]:
    turns = [[run(trial, figure) for trial in trials] for _ in range(rounds)]
    return [statistics.median(each) for each in zip(*turns)]


def measure(scene: str, vehicles: int, rounds: int) -> Costs:
    engines = [OURS, *(peer for peer in PEERS if program(peer).exists())]
    medians = take_turns([Trial(engine, scene, vehicles) for engine in engines], rounds)
    return dict.fromkeys([OURS, *PEERS]) | dict(zip(engines, medians))


def verdict(target: str, reached: bool) -> str:
    return f" (target {target}: {'met' if reached else 'MISSED'})"


def report(scene: str, vehicles: int, costs: Costs) -> bool:
    """Prints a scene's table, and tells whether it meets the targets."""
    ours = costs[OURS] or 0.0
    print(f"{scene}, {vehicles} vehicles: microseconds of CPU per vehicle-tick")
    print(f"  {OURS:<14}{ours:8.2f}")
    met = True
    for peer in PEERS:
        if (cost := costs[peer]) is None:
            print(f"  {peer:<14}{'-':>8}  left out")
            continue
        line = f"{OURS} is {cost / ours:.2f} times as fast"
        if vehicles == STANDARD_SIZE and (target := TARGETS[scene].get(peer)):
            line += verdict(f"{target:g}", cost / ours >= target)
            met &= cost / ours >= target
        print(f"  {peer:<14}{cost:8.2f}  {line}", flush=True)
    return met


def measure_scale(rounds: int) -> tuple[dict[str, float | None], bool]:
    small, large = take_turns([Trial(OURS, "driving", n) for n in (STANDARD_SIZE, SIZES[-1])],
                              rounds)
    met = large / small <= MOST_GROWTH
    print(f"a vehicle costs {large / small:.2f} times as much among {SIZES[-1]} as among "
          f"{STANDARD_SIZE}{verdict(f'{MOST_GROWTH} at most', met)}", flush=True)
    if len(os.sched_getaffinity(0)) < 2:
        print("two threads: left out, with one core")
        return {"growth": large / small, "two_threads": None}, met
    one, two = take_turns([Trial(OURS, "driving", THREADED_SIZE, n) for n in (1, 2)],
                          rounds, "wall_us")
    print(f"two threads are {one / two:.2f} times as fast as one among {THREADED_SIZE}, "
          f"by the clock{verdict(f'{LEAST_GAIN}', one / two >= LEAST_GAIN)}", flush=True)
    return {"growth": large / small, "two_threads": one / two}, met and one / two >= LEAST_GAIN


def plot(sizes: dict[int, Costs], file: Path) -> None:
    engines = [engine for engine in [OURS, *PEERS] if sizes[SIZES[0]][engine] is not None]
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
    parser.add_argument("--scene", choices=[*SCENES, "scale"], action="append",
                        help="scale is growth with size, and two threads (default: all)")
    parser.add_argument("--vehicles", type=int, default=STANDARD_SIZE, metavar="N",
                        help="default: %(default)s, the size at which the targets apply")
    parser.add_argument("--rounds", type=int, default=3, metavar="N",
                        help="turns that each engine takes (default: %(default)s)")
    parser.add_argument("--sizes", action="store_true",
                        help=f"also drive {SIZES[0]} to {SIZES[-1]} vehicles, one turn each")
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
    results: dict[str, object] = {}
    met = True
    for scene in arguments.scene or [*SCENES, "scale"]:
        if scene == "scale":
            results[scene], reached = measure_scale(arguments.rounds)
        else:
            results[scene] = costs = measure(scene, arguments.vehicles, arguments.rounds)
            reached = report(scene, arguments.vehicles, costs)
        met &= reached
    if arguments.sizes or arguments.plot:
        results["sizes"] = sizes = {size: measure("driving", size, 1) for size in SIZES}
        for size, costs in sizes.items():
            print(f"driving, {size:5} vehicles:",
                  *(f"{engine} {cost:.2f}" for engine, cost in costs.items() if cost))
        if arguments.plot:
            plot(sizes, arguments.plot)
    if arguments.json:
        write_file(arguments.json, (json.dumps(results, indent=2) + "\n").encode())
    return 0 if met else 1


sys.exit(main())
