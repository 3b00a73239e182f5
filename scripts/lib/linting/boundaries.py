"""Keeps each folder to the headers that the architecture lets it include."""

import re
from collections.abc import Iterator
from pathlib import Path

# Plain values, which a vehicle or a level holds without knowing how the gear behaves.
GEAR_DATA = r"common/gear/\w+/(params|state|commands)\.h"

# A part may include itself, these, and whatever these may. The first that matches a path applies.
MAY_INCLUDE: dict[str, list[str]] = {
    "common/core/": [],
    "common/assets/": [],
    "common/platform/": ["common/core/"],
    "common/program/": ["common/platform/"],
    "common/text/": ["common/core/"],
    "common/net/": ["common/platform/", "common/text/"],
    GEAR_DATA: ["common/core/"],
    "common/vehicle/": [GEAR_DATA],
    "common/level/": [GEAR_DATA],
    "common/world/": ["common/vehicle/"],
    "common/sim/collision/hull/": ["common/core/"],
    "common/content/": ["common/assets/", "common/platform/", "common/text/", "common/vehicle/",
                        "common/level/", "common/sim/collision/hull/"],
    "common/sim/": ["common/platform/", "common/world/", "common/level/",
                    "common/sim/collision/hull/"],
    "common/gear/": ["common/sim/"],
    "common/ai/": ["common/gear/"],
    "common/measure/": ["common/sim/"],
    "proto/": ["common/platform/", "common/world/", "common/level/"],
    "common/local/": ["common/ai/", "common/content/", "common/program/", "proto/"],
    "common/api/": ["common/local/"],
    "server/authority/": ["common/gear/", "common/content/", "common/net/", "proto/"],
    "server/modes/": ["server/authority/", "common/ai/"],
    "server/ops/store/": ["server/modes/"],
    "server/(ops/|main.cpp)": ["server/ops/store/", "common/program/"],
    "server/api/": ["server/(ops/|main.cpp)", "common/api/"],
    "server/tools/": ["server/ops/store/", "common/local/", "common/measure/"],
    "client/replica/": ["common/gear/", "common/content/", "common/net/", "proto/"],
    "client/visuals/": ["client/replica/"],
    "client/desktop/": ["client/visuals/", "common/program/", "common/measure/"],
    "client/api/": ["client/visuals/", "common/api/"],
    "client/bindings/": [],  # <switchback/...> is open to all
    "client/bots/": ["client/replica/", "common/ai/", "common/program/"],
    "docs/examples/": ["client/replica/"],
}

# Under each header's folder, a subfolder may include those before it, and never that header.
LAYERS = {
    "server/authority/authority.h": "simulation replication sessions".split(),
    "client/replica/replica.h": "prediction correction connection".split(),
    "client/desktop/app.h": """platform text scene terrain vegetation characters effects audio
        render camera input ui hud settings session replay tools rig screens menu""".split(),
}

OS_HEADERS = (r"(sys|linux|mach|net|netinet|arpa|X11)/|csignal$|(dirent|dlfcn|execinfo|fcntl|glob"
              r"|grp|iconv|ifaddrs|langinfo|malloc|netdb|poll|pthread|pwd|sched|semaphore|signal"
              r"|spawn|strings|syslog|termios|unistd|[Ww]in\w+)\.h")
SIM_PRIVATE = (r"common/sim/(?!(world|physics_version|step_trace|spawn_search|clearance)\.h"
               r"|collision/hull/)|common/gear/\w+/(\w+_module|active_arm)\.h")

# What the headers are, their pattern, and the pattern of the only files that may include them.
CONFINED = [
    ("the system's headers", OS_HEADERS, r"common/platform/\w+/|client/desktop/platform/|tests/"),
    ("Bullet", r"bullet/|Bullet|LinearMath/|bt[A-Z]|.*/bullet_math\.h",
     "common/sim/(collision|solver)/|tests/bench/"),
    ("the simulation's private headers", SIM_PRIVATE, "common/(sim|gear)/|tests/"),
    ("Recast", r"recastnavigation/|Recast|Detour", "common/ai/navigation/"),
    ("ENet", r"enet/", r"common/net/enet/|common/platform/\w+/|tests/"),
    ("miniupnpc and libnatpmp", r"miniupnpc/|natpmp\.h", "common/net/port_mapping/"),
    ("spdlog and oneTBB", r"spdlog/|oneapi/|tbb/", "common/platform/"),
    ("CLI11", r"CLI/", "common/program/|server/ops/"),
    ("Lua", r"(lua|lauxlib|lualib)\.h", "server/modes/script/"),
    ("Draco", r"draco/", "common/content/gltf/|tests/"),
    ("pugixml", r"pugixml", "server/tools/import/"),
    ("wxWidgets", r"wx/", "common/text/"),
    ("graphics and audio", r"SDL|epoxy/|GL/|imgui|AL/", "client/desktop/|tests/"),
]
NOT_IN_CORE = re.compile(r"(atomic|barrier|chrono|condition_variable|ctime|filesystem|fstream"
                         r"|future|iostream|latch|mutex|semaphore|shared_mutex|thread)$")
MODE_INTERFACE = re.compile(r"common/|server/modes/[^/]+$|server/authority/authority\.h"
                            r"|proto/values/|proto/messages/ai_debug_draw\.h")
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')


def part_of(path: str) -> str | None:
    return next((part for part in MAY_INCLUDE if re.match(part, path)), None)


def reach(part: str) -> set[str]:
    return {part}.union(*(reach(below) for below in MAY_INCLUDE[part]))


def mode_of(path: str) -> str | None:
    folder = re.match(r"server/modes/(\w+)/", path)
    return folder[1] if folder and Path(folder[0], "text.toml").is_file() else None


def subfolder_of(path: str, folder: Path) -> str | None:
    parent = Path(path).parent
    return Path(path).relative_to(folder).parts[0] if folder in parent.parents else None


def layer_problems(file: str, header: str) -> Iterator[str]:
    for top, layers in LAYERS.items():
        own, other = (subfolder_of(path, Path(top).parent) for path in (file, header))
        if own and own not in layers:
            yield f"{own} is missing from the layers in scripts/lib/linting/boundaries.py"
        elif own and (header == top or other in layers[layers.index(own) + 1:]):
            yield f"{own} may not include {header}, which is above it"


def direction_problems(file: str, header: str) -> Iterator[str]:
    part = part_of(file)
    if part is None:
        yield "this folder is missing from the table in scripts/lib/linting/boundaries.py"
    elif part_of(header) not in reach(part):
        yield f"{Path(file).parent} may not include {header}"
    elif mode_of(header) not in (None, mode_of(file)):
        yield f"only its own folder may include {header}"
    elif mode_of(file) and not mode_of(header) and not MODE_INTERFACE.match(header):
        yield f"{header} is no part of the mode interface"
    yield from layer_problems(file, header)


def problems(file: str, line: str) -> Iterator[str]:
    """Paths are from the root, which is the current folder."""
    if not (include := INCLUDE.match(line)):
        return
    header = include[2]
    for name, headers, files in CONFINED:
        if re.match(headers, header) and not re.match(files, file):
            yield f"{name} may be included only in {files}"
    if file.startswith("common/core/") and NOT_IN_CORE.match(header):
        yield f"<{header}> belongs in common/platform"
    is_ours = Path(header).is_file()
    if ".." in Path(header).parts or (include[1] == '"' and not is_ours):
        yield f'"{header}" is not a path from the root'
    elif is_ours and not file.startswith("tests/"):
        yield from direction_problems(file, header)
