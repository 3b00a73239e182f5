"""Runs clang-tidy on the translation units that have changed since they last passed.

A unit's key covers the tool, its configuration, the flags and the bytes of every file included.
The checkout's path is left out, so every clone shares one cache.
"""

import functools
import hashlib
import json
import os
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

DATABASE = Path("build/tidy/compile_commands.json")
# Clang refuses those of the first line. The others would tie a key to the preset or the checkout.
UNUSED_FLAGS = re.compile(r" -m(move|store)-max=\d+| -Wa,\S+| -fno-semantic-interposition"
                          r"| -Werror\b(?!=)| -fmacro-prefix-map=\S+")
TIDY = ["clang-tidy-19", "-p", str(DATABASE.parent), "--quiet"]
# The default budget for a function is 225,000 nodes, which takes three times as long.
BUDGET = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=10000"]
ANALYZER = ["--checks=-*,clang-analyzer-*,-clang-analyzer-optin.*",
            *(f"--extra-arg={word}" for word in BUDGET)]
JOBS = int(os.environ["jobs"])


@dataclass(frozen=True)
class Unit:
    source: Path
    command: str
    reads: frozenset[Path]  # empty if an include is missing


@functools.cache
def relative(path: str) -> Path:
    real = Path(path).resolve()
    return real.relative_to(Path.cwd()) if real.is_relative_to(Path.cwd()) else real


@functools.cache
def digest(file: Path) -> str:
    # A unity file has nothing but the absolute paths of sources, which the key has by themselves.
    return "" if is_unity(file) else hashlib.sha256(file.read_bytes()).hexdigest()


def scan(entries: list[dict[str, str]]) -> dict[Path, frozenset[Path]]:
    """The files that each source reads, itself included."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as database:
        json.dump(entries, database)
        database.flush()
        command = ["clang-scan-deps-19", f"-compilation-database={database.name}", "-j", str(JOBS)]
        answer = subprocess.run(command, check=False, capture_output=True, text=True).stdout
    # Makefile rules, "object: source header...", with spaces in names escaped.
    rules = [re.findall(r"(?:\\.|\S)+", rule) for rule in answer.replace("\\\n", "").splitlines()]
    lists = [[relative(re.sub(r"\\(.)", r"\1", word)) for word in rule[1:]] for rule in rules]
    return {files[0]: frozenset(files) for files in lists if files}


def is_unity(source: Path) -> bool:
    """Whether CMake made it of a folder's sources."""
    return source.name.startswith("unity_")


def is_ours(source: Path) -> bool:
    return source.suffix != ".rc" and (is_unity(source) or not source.parts[0].startswith("build"))


def sources_of(source: Path) -> set[Path]:
    if not is_unity(source):
        return {source}
    return set(map(relative, re.findall(r'#include "(.+)"', source.read_text(encoding="utf-8"))))


def is_test(unit: Unit) -> bool:
    return unit.source.is_relative_to("tests") or unit.source.is_relative_to("build/tests")


def units_for(files: list[Path], build: Path) -> list[Unit]:
    """The units of the sources among `files`, and for each header that those miss, one more."""
    commands = UNUSED_FLAGS.sub("", (build / DATABASE.name).read_text(encoding="utf-8"))
    DATABASE.parent.mkdir(exist_ok=True)
    DATABASE.write_text(commands, encoding="utf-8")
    entries = [entry for entry in json.loads(commands) if is_ours(relative(entry["file"]))]
    reads = scan(entries)
    units = []
    for entry in entries:
        source = relative(entry["file"])
        # CMake spells the root as the user did, which may be through a link.
        command = entry["command"].replace(entry["file"].removesuffix(str(source))[:-1], ".")
        units.append(Unit(source, command, reads.get(source, frozenset())))
    chosen = [unit for unit in units if not sources_of(unit.source).isdisjoint(files)]
    for file in files:
        readers = [unit for unit in units if file in unit.reads]
        if readers and not any(file in unit.reads for unit in chosen):
            chosen.append(min(readers, key=lambda unit: len(unit.reads)))
    return chosen


def key(unit: Unit, tool: str) -> str:
    settings = [folder / ".clang-tidy" for folder in unit.source.parents]
    files = [*filter(Path.exists, settings), *sorted(unit.reads, key=str)]
    parts = [tool, unit.command, *(f"{file} {digest(file)}" for file in files)]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def findings(output: str) -> list[str]:
    output = re.sub(r"(?m)^\d+ (warning|error).* generated\.\n", "", output)
    output = output.replace(f"{Path.cwd()}/", "")
    return [text for text in re.split(r"(?m)^(?=\S+:\d+:\d+: error: )", output) if text.strip()]


def check(files: list[Path], build: Path, cache: Path, analyze: bool) -> bool:
    if not files:
        return True
    start = time.monotonic()
    cache.mkdir(parents=True, exist_ok=True)
    version = subprocess.run([TIDY[0], "--version"], check=True, capture_output=True, text=True)
    units = units_for(files, build)
    runs = [(TIDY, unit) for unit in units]
    if analyze:
        runs += [([*TIDY, *ANALYZER], unit) for unit in units if not is_test(unit)]
    marks = [cache / key(unit, f"{version.stdout} {command}") for command, unit in runs]
    stale = [(*run, mark) for run, mark in zip(runs, marks) if not mark.exists()]

    def examine(job: tuple[list[str], Unit, Path]) -> list[str]:
        command, unit, mark = job
        result = subprocess.run([*command, unit.source], check=False, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, text=True, errors="replace")
        if result.returncode != 0:
            return findings(result.stdout) or [f"{unit.source}: clang-tidy died\n"]
        if unit.reads:
            mark.touch()
        return []

    shown: set[str] = set()  # a header's finding comes from every unit that includes it
    with ThreadPoolExecutor(JOBS) as pool:
        for found in pool.map(examine, stale):
            print(*(text for text in found if text not in shown), sep="", end="", flush=True)
            shown.update(found)
    seconds = time.monotonic() - start
    print(f"clang-tidy: {len(stale)} checked, {len(runs) - len(stale)} cached, {seconds:.0f} s")
    return not shown
