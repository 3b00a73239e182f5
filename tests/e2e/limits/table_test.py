"""Ties docs/limits.md to the code.

Each row ends with a comment that names where its numbers come from. A name is a constant, such as
kMaxBacklog, or the key of a field or an option, such as "solid" or "--seconds", whose upper bound
is meant. Where a name has several definitions, the end of a path comes first: udp/server.cpp:kFew.
Every number in the definition must stand in the row's second column.
"""

import math
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SOURCES = {path: path.read_text(encoding="utf-8")
           for folder in ("client", "common", "proto", "server")
           for pattern in ("*.h", "*.cpp") for path in (ROOT / folder).rglob(pattern)}
UNITS = {"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30, "minutes": 60, "ms": 0.001}


def definition(reference: str, near: Path | None = None) -> tuple[Path, str]:
    place, _, name = reference.rpartition(":")
    if name.startswith('"--'):
        pattern = rf"{name},\s*[^,]+,\s*[^,]+,\s*([^,]+),"
    elif name.startswith('"'):
        pattern = rf"field\({name},[^\"]*?at_most\(([^)]+)\)"
    else:
        pattern = rf"constexpr [^=;(]*\b{name}\b\s*(?:=\s*|(?=\{{))([^;]+);"
    found = [(path, match[1]) for path, text in SOURCES.items()
             if name in text and str(path).endswith(place) and (match := re.search(pattern, text))]
    found = [each for each in found if each[0] == near] or found
    if near and len(found) > 1:
        found = [each for each in found if each[0].suffix == ".h"]
    if len(found) != 1:
        raise LookupError(f"{reference} has {len(found)} definitions")
    return found[0]


def values(reference: str, near: Path | None = None) -> list[float]:
    path, text = definition(reference, near)
    text = re.sub(r"(?:std::\w+|Tick)\{(\d+)\}", r"\1", text.replace("'", ""))
    text = re.sub(r"(?<=\d)U\b|\.\w+ = |\"[^\"]*\",|any\(\)\.at_most", "", text)
    text = re.sub(r"\bk[A-Z]\w*", lambda name: str(values(name[0], path)[0]), text)
    terms = [term for term in re.split(r"[{},]", text) if term.strip()]
    if not all(re.fullmatch(r"[\d\s.e+*/<()-]+", term) for term in terms):
        raise LookupError(f"{reference} is not arithmetic: {text}")
    return [eval(term) for term in terms]


def numbers_in(cell: str) -> Iterator[float]:
    for digits, unit in re.findall(r"(\d+(?:,\d{3})*(?:\.\d+)?)(²| \w+)?", cell):
        number = float(digits.replace(",", ""))
        yield number
        yield number**2 if unit == "²" else number * UNITS.get(unit.strip(), 1)
        yield 1 / number if number else 0  # a rate, as "one in 12 s"


def problems_of(row: str) -> Iterator[str]:
    cells = row.split("|")
    sources = re.search(r"<!-- (.+) -->", row)
    if not sources:
        yield "it names no source"
        return
    shown = list(numbers_in(cells[2]))
    for reference in [] if sources[1] == "no constant" else sources[1].split():
        try:
            yield from (f"{reference} has {value:,}" for value in values(reference)
                        if not any(math.isclose(value, number) for number in shown))
        except LookupError as error:
            yield str(error)


def main() -> int:
    lines = (ROOT / "docs/limits.md").read_text(encoding="utf-8").splitlines()
    rows = [line for line in lines if line.startswith("| ") and not line.startswith("| **")][2:]
    problems = [f"{row.split('|')[1].strip()}: {problem}"
                for row in rows for problem in problems_of(row)]
    print("\n".join([*problems, f"{len(rows)} rows, {len(problems)} problems"]))
    return 1 if problems or not rows else 0


sys.exit(main())
