"""Shows that each invariant breaks when it should, on runs that are made up to order."""

import unittest

from soak import html_report
from soak.invariants import Outcome, conclusion, judge
from soak.options import Options
from soak.results import MIB, BotsSample, ProgramExit, Restart, Run, ServerSample, DesktopSession


def sound_run() -> Run:
    """Half an hour of 64 bots, who are dropped by the restart and come back."""
    def server() -> ProgramExit:
        return ProgramExit(report={"ticks": 60, "invariants": {"non_finite": 0, "under_ground": 0}})

    bots = {"connected": 64, "dropped": 64, "failed": 0, "retries": 0, "joins": 128, "ticks_hz": 60,
            "own_error_m": {"p99": 0.1, "ticks": 60}, "near_error_m": {"p99": 0.2, "ticks": 60}}
    return Run(
        Options(seconds=1800, count=64),
        server=[ServerSample(time, life=int(time > 1800), memory=50 * MIB, players=64, vehicles=64)
                for time in range(1840)],
        bots=[BotsSample(time, 200 * MIB, connected=64, lost=64 * (time > 1800))
              for time in range(1840)],
        restart=Restart(1800.5, same_key=True, ended=1810),
        desktop_run=DesktopSession(600, 660, b"picture"),
        exits={"server": server(), "restarted server": server(), "bots": ProgramExit(report=bots),
               "desktop client": ProgramExit()})


class Verdicts(unittest.TestCase):
    def setUp(self) -> None:
        self.made = sound_run()

    def expect_broken(self, evidence: str) -> None:
        verdicts = judge(self.made)
        broken = [each.evidence for each in verdicts if each.outcome is Outcome.BROKEN]
        self.assertIn(evidence, "\n".join(broken))
        self.assertEqual(conclusion(self.made, verdicts), "FAILED")
        self.made = sound_run()

    def expect_all_held(self) -> None:
        self.assertFalse([each for each in judge(self.made) if each.outcome is not Outcome.HELD])

    def test_a_sound_run_holds_every_invariant(self) -> None:
        self.expect_all_held()

    def test_a_leak_of_over_five_percent_after_five_minutes_fails(self) -> None:
        def leak(share: float) -> None:
            for sample in self.made.server[301:1801]:
                sample.memory = 50 * MIB * (1 + share * (sample.time - 300) / 1500)

        leak(0.049)
        self.expect_all_held()
        leak(0.06)
        self.expect_broken("50.0 MiB at 5:00 and 53.0 MiB at 30:00")
        for sample in self.made.bots[1000:]:
            sample.memory = 220 * MIB
        self.expect_broken("+10.0%")

    def test_warming_up_is_no_leak(self) -> None:
        for sample in self.made.server[:280]:
            sample.memory = 20 * MIB
        self.expect_all_held()

    def test_a_drop_fails_on_either_side_of_the_restart(self) -> None:
        for time, clock in ((900, "15:00"), (1820, "30:20")):
            for sample in self.made.bots[time:]:
                sample.lost += 1
            self.expect_broken(f"1 were dropped or could not join, the first at {clock}")

    def test_a_bot_that_never_joins_or_comes_back_fails(self) -> None:
        self.made.exits["bots"].report["connected"] = 63
        self.expect_broken("63 of 64")
        self.made.restart = Restart(1800.5, same_key=True)
        self.expect_broken("not every bot came back")

    def test_a_seat_is_kept_only_for_a_while_after_its_bot_vanishes(self) -> None:
        for sample in self.made.bots[100:]:
            sample.vanished = 20
        for seen in self.made.server[100:141]:
            seen.players += 20
        self.expect_all_held()
        self.made.server[200].players += 20
        self.expect_broken("84 players")
        self.made.server[1700].vehicles = 500
        self.expect_broken("500 vehicles")

    def test_an_impossible_state_fails(self) -> None:
        self.made.exits["server"].report["invariants"]["non_finite"] = 3
        self.expect_broken("3 non-finite")
        self.made.exits["restarted server"].report["invariants"]["under_ground"] = 3
        self.expect_broken("3 under the ground")
        self.made.exits["bots"].report["own_error_m"]["max"] = None
        self.expect_broken("not finite")

    def test_a_stall_fails(self) -> None:
        self.made.scrape_failures.append((61, "/healthz answered 503"))
        self.expect_broken("at 1:01: /healthz answered 503")

    def test_a_report_that_says_nothing_fails(self) -> None:
        self.made.exits["server"].report = {"ticks": 60}
        self.expect_broken("lacks 'invariants'")

    def test_the_desktop_client_must_end_well_and_draw(self) -> None:
        self.made.exits["desktop client"] = ProgramExit(1, "status 1")
        self.expect_broken("it ended with status 1")
        self.made.desktop_run = DesktopSession(600, 660)
        self.expect_broken("no picture")

    def test_users_text_stays_text_on_the_page(self) -> None:
        markup = "<script>&"
        self.made.options.level = self.made.options.vehicle = self.made.abort_reason = markup
        self.made.options.link = [markup]
        self.made.exits["server"].log_tail = self.made.exits["bots"].report["name"] = markup
        text = html_report.render(self.made, judge(self.made))
        self.assertNotIn("<script", text)
        self.assertEqual(text.count("&lt;script&gt;&amp;"), 6)


unittest.main()
