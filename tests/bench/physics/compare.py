"""Times a vehicle's whole step in Switchback and in its peers, which take turns on each scene."""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parents[3] / "build" / "tests" / "bin"
SCENES = ["driving", "overturned"]
# An engine runs as bench-physics-NAME. A peer with no such program is left out.
OURS = "switchback"
PEERS = ["bullet", "jolt_ray", "jolt_cylinder"]
# How many times as fast as a peer we must be, at the standard size.
TARGETS = {("driving", "bullet"): 2.0, ("overturned", "bullet"): 2.0}
STANDARD_SIZE = 1024

Costs = dict[str, float | None]  # microseconds per vehicle-tick, by engine


def program(engine: str) -> Path:
    return PROGRAMS / f"bench-physics-{engine}"


def trial(engine: str, scene: str, vehicles: int) -> float:
    command = [str(program(engine)), "--scene", scene, "--vehicles", str(vehicles)]
    result = subprocess.run(command, check=False, stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        sys.exit(f"bench: {engine} failed the scene \"{scene}\"")
    return float(json.loads(result.stdout)["us"])


def measure(scene: str, vehicles: int, rounds: int) -> Costs:
    engines = [OURS, *(peer for peer in PEERS if program(peer).exists())]
    turns = [{engine: trial(engine, scene, vehicles) for engine in engines} for _ in range(rounds)]
    medians = {engine: statistics.median(turn[engine] for turn in turns) for engine in engines}
    return {engine: medians.get(engine) for engine in [OURS, *PEERS]}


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
        verdict = f"{OURS} is {cost / ours:.1f} times as fast"
        if vehicles == STANDARD_SIZE and (target := TARGETS.get((scene, peer))):
            reached = cost / ours >= target
            verdict += f" (target {target:g}: {'met' if reached else 'MISSED'})"
            met &= reached
        print(f"  {peer:<14}{cost:8.2f}  {verdict}", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench physics", description=__doc__)
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the figures here too")
    parser.add_argument("--scene", choices=SCENES, action="append", help="default: all")
    parser.add_argument("--vehicles", type=int, default=STANDARD_SIZE, metavar="N",
                        help="default: %(default)s, the size at which the targets apply")
    parser.add_argument("--rounds", type=int, default=5, metavar="N",
                        help="turns that each engine takes (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or not 1 <= arguments.vehicles <= 16384:
        parser.error("--rounds must be at least 1, and --vehicles from 1 to 16384")
    if arguments.json and (arguments.json.is_dir() or not arguments.json.parent.is_dir()):
        parser.error(f"--json: cannot write {arguments.json}")

    results = {}
    met = True
    for scene in arguments.scene or SCENES:
        results[scene] = measure(scene, arguments.vehicles, arguments.rounds)
        met &= report(scene, arguments.vehicles, results[scene])
    if arguments.json:
        arguments.json.write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")
    return 0 if met else 1


sys.exit(main())
