"""Keeps each folder to what docs/architecture.md lets it use."""

import re
from collections.abc import Iterator
from pathlib import Path

# A folder may include itself, these, and whatever these may. The longest matching name applies.
MAY_INCLUDE: dict[str, list[str]] = {
    "common/core": [],
    "common/assets": [],
    "common/vehicle": ["common/core"],
    "common/level": ["common/core"],
    "common/world": ["common/vehicle"],
    "common/content": ["common/assets", "common/vehicle", "common/level"],
    "common/sim": ["common/world", "common/level"],
    "common/ai": ["common/sim"],
    "common/combat": ["common/sim"],
    "common/net": ["common/core"],
    "proto": ["common/world", "common/level"],
    "server/authority": ["common/combat", "common/content", "proto", "common/net"],
    "server/modes": ["server/authority", "common/ai"],
    "server/ops": ["server/modes"],
    "server/main.cpp": ["server/ops"],
    "server/tools": ["common/ai", "common/combat", "common/content", "common/net", "proto"],
    "client/replica": ["common/sim", "common/content", "proto", "common/net"],
    "client/desktop": ["client/replica"],
    "docs/examples/embedding": ["client/replica"],
    "client/bots": ["client/replica", "common/ai"],
}

# A library's name, the pattern of its headers, and the only folders that may include them.
CONFINED = [
    ("Bullet", r"bullet/|Bullet|LinearMath/|btBullet", ("common/sim/", "tests/bench/")),
    ("Recast", r"recastnavigation/|Recast|Detour", ("common/ai/navigation/",)),
    ("graphics or audio", r"SDL|epoxy/|GL/|imgui|AL/", ("client/desktop/", "tests/")),
]

# The desktop client reaches the operating system through its platform folder alone.
SYSTEM_HEADER = re.compile(r"(sys|linux|netinet|arpa|X11)/|(unistd|fcntl|dlfcn|spawn|poll|pwd)\.h")
SYSTEM_PATH = re.compile(r'"/(usr|proc|etc|dev|tmp|sys)\b')

# libm's results differ between machines in the last bit, and the step's must not.
EXACT_FOLDERS = ("common/vehicle/", "common/level/", "common/sim/", "common/world/")
LIBM = r"(?:a?(?:sin|cos|tan)h?|atan2|sincos|exp2?|expm1|log(?:2|10|1p)?|pow|cbrt|hypot|erfc?)[fl]?"
BULLET_LIBM = r"bt(?:Sin|Cos|Tan|Asin|Acos|Atan2?|Exp|Log|Pow)"
TRANSCENDENTAL = re.compile(rf"(?<![\w.>:])((?:std::|::|__builtin_)?{LIBM}|{BULLET_LIBM})\(")

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')
COMMENT_OR_STRING = re.compile(r'"(?:\\.|[^"\\])*"|//.*')


def folder_of(path: str) -> str | None:
    matches = [name for name in MAY_INCLUDE if Path(path).is_relative_to(name)]
    return max(matches, key=len) if matches else None


def reach(folder: str) -> set[str]:
    return {folder}.union(*(reach(below) for below in MAY_INCLUDE[folder]))


def include_problems(file: str, header: str, quoted: bool) -> Iterator[str]:
    for library, pattern, folders in CONFINED:
        if re.match(pattern, header) and not file.startswith(folders):
            yield f"{library} headers belong in {' and '.join(folders)}"
    is_ours = Path(header).is_file()
    if ".." in Path(header).parts or (quoted and not is_ours):
        yield f'"{header}" is not a path from the root'
    elif is_ours and (folder := folder_of(file)) and folder_of(header) not in reach(folder):
        yield f"{folder} may not include {header}"


def line_problems(file: str, line: str) -> Iterator[str]:
    include = INCLUDE.match(line)
    if file.startswith("client/desktop/") and not file.startswith("client/desktop/platform/"):
        if SYSTEM_PATH.search(line) or (include and SYSTEM_HEADER.match(include[2])):
            yield "what is specific to Linux belongs in client/desktop/platform/"
    if include:
        yield from include_problems(file, include[2], quoted=include[1] == '"')
    elif file.startswith(EXACT_FOLDERS):
        for name in TRANSCENDENTAL.findall(COMMENT_OR_STRING.sub("", line)):
            yield f"{name} differs between machines; see common/core/trig.h"


def problems(file: Path) -> Iterator[str]:
    if file.parts[0] != "tests" and folder_of(str(file)) is None:
        yield f"{file}:1: its folder is missing from the table in scripts/lib/linting/boundaries.py"
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), start=1):
        for problem in line_problems(str(file), line):
            yield f"{file}:{number}: {problem}"


def check(files: list[Path]) -> bool:
    found = [problem for file in files for problem in problems(file)]
    for problem in found:
        print(problem, flush=True)
    return not found
