"""Each rule refuses a line in one file and allows it in another, in a small tree of its own."""

import contextlib
import re
import tempfile
import unittest
from pathlib import Path

from linting import boundaries, vocabulary

ROOT = Path(__file__).resolve().parents[3]
TREE = {
    "common/vehicle/kinds/kind_params.h": "using KindParams = std::variant<SledParams>;",
    "common/vehicle/kinds/sled/sled.h": "",
    "server/modes/golf/text.toml": "",
    "server/modes/polo/text.toml": "",
}

# The line (or a header to include), the folder that refuses it, a word of why, one that allows it.
CASES = [
    ("common/platform/log.h", "common/core", "may not", "common/net"),
    ("common/program/command_line.h", "common/content", "may not", "server/ops"),
    ("<thread>", "common/core", "platform", "common/platform"),
    ("<semaphore>", "common/core", "platform", "common/platform"),
    ("<CLI/App.hpp>", "common/core", "CLI11", "common/program"),
    ("enum class WreckScript {};", "common/core", "game", "common/level"),
    ("int max_laps;", "common/core", "game", "common/level"),
    ("VehicleId id;", "common/platform", "vehicles", "common/core"),
    ("<unistd.h>", "server/ops", "system", "client/desktop/platform"),
    ("<Windows.h>", "server/ops", "system", "common/platform/windows"),
    ("<sys/socket.h>", "common/platform", "system", "common/platform/linux"),
    ('open("/proc/self");', "server/ops", "system", "common/platform/linux"),
    ("<enet/enet.h>", "common/net/memory", "ENet", "common/net/enet"),
    ("<SDL.h>", "client/replica", "graphics", "client/desktop/input"),
    ("<Recast.h>", "common/ai/driving", "Recast", "common/ai/navigation"),
    ("<LinearMath/btVector3.h>", "common/sim", "Bullet", "common/sim/solver"),
    ("common/sim/collision/bullet_math.h", "common/gear/arms", "Bullet", "common/sim/solver"),
    ("common/gear/arms/servo.h", "common/vehicle", "may not", "common/ai"),
    ("common/gear/arms/servo.h", "common/sim", "may not", "common/gear/towing"),
    ("common/gear/arms/params.h", "common/core", "may not", "common/vehicle"),
    ("common/sim/stepper.h", "client/desktop/tools", "private", "common/gear/arms"),
    ("common/gear/arms/arm_module.h", "client/desktop/tools", "private", "common/gear"),
    ("common/sim/world.h", "proto", "may not", "client/desktop/tools"),
    ("common/vehicle/kinds/sled/sled.h", "common/ai", "kind", "common/vehicle"),
    ("std::get<SledParams>(kind);", "client/desktop/audio", "kind", "common/vehicle"),
    ('if (kind_name(params) == "sled") {', "common/ai", "kind", "common/vehicle"),
    ("common/ai/driver.h", "server/authority", "may not", "server/modes/golf"),
    ("server/modes/golf/hole.h", "server/modes/polo", "own folder", "server/modes/golf"),
    ("server/modes/golf/hole.h", "server/modes", "own folder", "tests/modes"),
    ("server/modes/golf/hole.h", "server/ops", "own folder", "server/modes/golf"),
    ("server/modes/mode.h", "client/desktop/hud", "may not", "server/modes/golf"),
    ("server/authority/sessions/seats.h", "server/modes/golf", "interface", "server/authority"),
    ("// As in the golf mode.", "common/ai", "mode", "server/modes"),
    ("class PoloMode;", "proto/messages", "mode", "tests/modes"),
    ("case GameMode::kGolf:", "client/replica", "mode", "tests/modes"),
    ('if (name != "polo") {', "server/ops", "mode", "server/modes/polo"),
    ('if (mode == "golf") {', "server/ops", "mode", "server/modes/golf"),
    ("client/desktop/hud/map.h", "client/desktop/scene", "above", "client/desktop/screens"),
    ("client/desktop/app.h", "client/desktop/menu", "above", "client/desktop"),
    ("server/authority/sessions/seats.h", "server/authority/simulation", "above", "tests"),
    ("common/core/vec.h", "client/desktop/misc", "missing", "client/desktop/ui"),
    ("common/core/vec.h", "common/misc", "missing", "tests/misc"),
    ("x = std::sin(y);", "common/gear/arms", "machines", "common/ai"),
]


def problems(folder: str, line: str) -> list[str]:
    if re.fullmatch(r"[\w/]+\.h", line):
        Path(line).parent.mkdir(parents=True, exist_ok=True)
        Path(line).touch()
        line = f'#include "{line}"'
    elif line.startswith("<"):
        line = f"#include {line}"
    file = f"{folder}/source.cpp"
    return [*boundaries.problems(file, line), *vocabulary.problems(file, line)]


class Rules(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        for name, text in TREE.items():
            Path(name).parent.mkdir(parents=True)
            Path(name).write_text(text, encoding="utf-8")

    def test_each_fires_only_where_it_should(self) -> None:
        for line, refuses, reason, allows in CASES:
            with self.subTest(line=line, folder=refuses):
                self.assertIn(reason, "\n".join(problems(refuses, line)))
                self.assertEqual(problems(allows, line), [])

    def test_an_include_is_a_path_from_the_root(self) -> None:
        self.assertIn("root", problems("common/sim", '#include "missing.h"')[0])

    def test_ordinary_words_are_let_through(self) -> None:
        self.assertEqual(problems("common/core", "Trace overlap(KindParams steam);"), [])
        self.assertEqual(problems("common/level", 'field("golf", golf);'), [])


class Checkout(unittest.TestCase):
    def test_no_source_names_a_mode_whose_name_has_no_other_use(self) -> None:
        allowed = ("server/modes/", "common/assets/", "proto/recording/migration.")
        names = re.compile(rb"[Dd]erby|DERBY|[Ss]alvage|SALVAGE")
        files = [path.relative_to(ROOT).as_posix()
                 for folder in ("client", "common", "docker", "proto", "scripts", "server")
                 for path in (ROOT / folder).rglob("*") if path.is_file() and path.suffix != ".pyc"]
        self.assertEqual([file for file in files if not file.startswith(allowed)
                          and names.search((ROOT / file).read_bytes())], [])


if __name__ == "__main__":
    unittest.main()
