"""Short soaks of the real programs, whose folder is the argument."""

import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAMS = Path(sys.argv[1]).absolute()


class Soak(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *arguments: str, server: str = 'exec "$real" "$@"') -> "subprocess.Popen[str]":
        """`server` is a line of shell that stands in for the server, which is $real."""
        stand_in = self.folder / "switchback-server"
        stand_in.write_text(f'#!/bin/bash\nreal="{PROGRAMS}/switchback-server"\n{server}\n')
        stand_in.chmod(0o755)
        (self.folder / "switchback-bots").symlink_to(PROGRAMS / "switchback-bots")
        soak = self.enterContext(subprocess.Popen(
            [sys.executable, "-m", "soak", "--programs", str(self.folder), "--out",
             str(self.folder), "--level", "proving-ground", "--link", "rtt=20", "--count", "4",
             *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True))
        self.addCleanup(soak.terminate)
        return soak

    def expect(self, soak: "subprocess.Popen[str]", status: int, *phrases: str) -> None:
        output = soak.communicate()[0]
        self.assertEqual(soak.returncode, status, output)
        report = (self.folder / "report.html").read_text(encoding="utf-8")
        for phrase in phrases:
            self.assertIn(phrase, output)
            self.assertIn(phrase, report)

    def test_a_mix_passes_and_comes_back_from_the_restart(self) -> None:
        self.expect(self.start("--seconds", "1"), 0, "passed", "4 of 4 joined", "all were back")

    def test_a_server_that_loses_its_key_fails(self) -> None:
        forgetful = f'rm -rf "{self.folder}"/state/*; exec "$real" "$@"'
        self.expect(self.start("--seconds", "1", server=forgetful), 1, "FAILED", "another key")

    def test_a_crash_fails(self) -> None:
        when_joined = f'until grep -qs joined "{self.folder}/bots.log"; do sleep 0.1; done'
        soak = self.start(server=f'{{ {when_joined}; kill -9 $$; }} & exec "$real" "$@"')
        self.expect(soak, 1, "FAILED", "the server ended early", "Killed")

    def test_a_bad_argument_for_a_program_exits_with_two(self) -> None:
        self.expect(self.start("--vehicle", "zeppelin"), 2, "FAILED", "zeppelin")

    def test_an_interrupt_stops_the_programs_in_good_order(self) -> None:
        soak = self.start()
        assert soak.stdout
        next(line for line in soak.stdout if "driving" in line)
        soak.send_signal(signal.SIGINT)
        self.expect(soak, 1, "interrupted", "each ended with status 0")


unittest.main(argv=sys.argv[:1], verbosity=2)
