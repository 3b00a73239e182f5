"""Shows that the soak fails when it should, against stand-ins that misbehave to order."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import soak

STAND_IN = """#!/bin/bash
trap 'exit 0' TERM
echo '{report}' >"${{@: -1}}"
echo 'listening on 127.0.0.1:9' >&2
{then}
"""
SERVE = "for _ in {1..6000}; do sleep 0.05; done"
SERVER = {"ticks": 60, "invariants": {"non_finite": 0, "under_ground": 0}}
BOTS = {"connected": 16, "dropped": 0, "own_error_m": {"max": 0.1}, "near_error_m": {"max": 0.2}}


class Soak(unittest.TestCase):
    def expect(self, verdict: str, server: Any = SERVER, bots: Any = BOTS, serve: str = SERVE,
               drive: str = "sleep 0.1") -> None:
        with tempfile.TemporaryDirectory() as folder:
            for name, report, then in [("server", server, serve), ("bots", bots, drive)]:
                program = Path(folder) / f"switchback-{name}"
                program.write_text(STAND_IN.format(report=json.dumps(report), then=then))
                program.chmod(0o755)
            command = [sys.executable, soak.__file__, "--programs", folder, "--seconds", "0.1"]
            result = subprocess.run(command, check=False, capture_output=True, text=True)
        self.assertIn(verdict, result.stdout, result.stderr)
        self.assertEqual(result.returncode, 0 if verdict == "passed" else 1)

    def test_a_sound_run_passes(self) -> None:
        self.expect("passed")

    def test_a_crash_fails(self) -> None:
        self.expect('server ended with "Killed"', serve="sleep 0.2; kill -9 $$", drive=SERVE)
        self.expect("server ended with status 1", serve="exit 1", drive=SERVE)
        self.expect('bots ended with "Killed"', drive="kill -9 $$")

    def test_a_lost_bot_fails(self) -> None:
        self.expect("1 bots dropped", bots={**BOTS, "dropped": 1})
        self.expect("15 of 16 bots connected", bots={**BOTS, "connected": 15})

    def test_an_impossible_state_fails(self) -> None:
        for name, verdict in [("non_finite", "3 non-finite"), ("under_ground", "3 states under")]:
            counts = {"non_finite": 0, "under_ground": 0, name: 3}
            self.expect(verdict, server={**SERVER, "invariants": counts})
        self.expect("not finite", bots={**BOTS, "own_error_m": {"max": None}})

    def test_a_report_that_says_nothing_fails(self) -> None:
        self.expect("lacks 'invariants'", server={"ticks": 60})

    def test_a_steady_leak_fails_and_warming_up_does_not(self) -> None:
        leak = [20_000 + 16 * sample for sample in range(240)]
        warm_up = [20_000 + 500 * min(sample, 60) for sample in range(240)]
        self.assertTrue(soak.memory_problems("server", leak))
        self.assertFalse(soak.memory_problems("server", warm_up))


unittest.main()
