"""Finds types of one name. The linker takes their inline members for the same, and says nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# clang-format indents nothing for a namespace, so what starts a line is at a namespace's scope.
OPENING = re.compile(r"namespace ([\w:]*) ?\{")
CLOSING = re.compile(r"\}  // namespace")
TYPE = re.compile(r"(?:struct|class|union|enum(?: class)?) (\w+)(?: final)?(?: : [^;]*| \{.*)$")


def types_in(file: Path) -> Iterator[tuple[str, int]]:
    """Each that other files can see, with its line."""
    scopes: list[str] = []
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), start=1):
        if opening := OPENING.match(line):
            scopes.append(opening[1])
        elif CLOSING.match(line):
            scopes.pop()
        elif (found := TYPE.match(line)) and all(scopes):
            yield "::".join([*scopes, found[1]]), number


def check(files: list[Path]) -> bool:
    places: defaultdict[str, list[str]] = defaultdict(list)
    for file in files:
        for name, number in types_in(file):
            places[name].append(f"{file}:{number}")
    # Test programs are not linked with each other.
    twice = {name: found for name, found in places.items()
             if len(found) > 1 and not all(place.startswith("tests/") for place in found)}
    for name, found in twice.items():
        print(f"{found[0]}: {name} is also defined at {', '.join(found[1:])}", flush=True)
    return not twice
