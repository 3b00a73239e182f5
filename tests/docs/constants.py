"""Fills each {{reference}} in a page with a number from the sources.

A reference is a constant, such as kMaxBacklog; the key of a field, such as "solid", for the most
items that it takes; or a flag, such as "--seconds", for its upper bound. Where a name has several
definitions, a part of the right one's path comes first: replica:kMaxPlayers. [1] picks a member of
a struct, and 1/ inverts a rate. A unit of UNITS after the braces converts from bytes or seconds.
"""

import math
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = {path.relative_to(ROOT): path.read_text(encoding="utf-8")
           for folder in ("client", "common", "proto", "server")
           for pattern in ("*.h", "*.cpp") for path in (ROOT / folder).rglob(pattern)}
UNITS = {" KiB": 1 << 10, " MiB": 1 << 20, " GiB": 1 << 30, " minutes": 60, " ms": 0.001}


def definition(reference: str, near: Path | None) -> tuple[Path, str]:
    place, _, name = reference.rpartition(":")
    if name.startswith('"--'):
        pattern = rf"{name},\s*[^,]+,\s*[^,]+,\s*([^,]+),"
    elif name.startswith('"'):
        pattern = rf"field\({name},[^\"]*?at_most\(([^)]+)\)"
    else:
        pattern = rf"constexpr [^=;(]*\b{name}\b\s*(?:=\s*|(?=\{{))([^;]+);"
    found = [(path, match[1]) for path, text in SOURCES.items()
             if name in text and place in str(path) and (match := re.search(pattern, text))]
    found = [each for each in found if each[0] == near] or found
    if near and len(found) > 1:
        found = [each for each in found if each[0].suffix == ".h"]
    if len(found) != 1:
        raise LookupError(f"{reference} needs one definition: {[str(each[0]) for each in found]}")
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


def fill_constants(page: str, problems: list[str]) -> str:
    def fill(match: re.Match[str]) -> str:
        inverse, reference, index, unit = match.groups("")
        try:
            value = values(reference)[int(index or 0)]
        except LookupError as error:
            problems.append(str(error))
            return match[0]
        value = 1 / value if inverse else value
        value = math.sqrt(value) if unit == "²" else value / UNITS.get(unit, 1)
        return f"{value:,.10g}{unit}"

    return re.sub(r"\{\{(1/)?(.+?)(?:\[(\d)\])?\}\}(²|" + "|".join(UNITS) + ")?", fill, page)
