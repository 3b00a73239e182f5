// Races as players meet them, over emulated links.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <set>

#include <fmt/core.h>
#include "common/level/racetrack.h"
#include "server/modes/race/race.h"
#include "tests/modes/race/race_view.h"

namespace switchback {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Eight = FigureEight;

struct Leg {
  Vec2 to;
  bool backward = false;
};
using Plan = std::deque<Leg>;

Plan along(double from, double to, double lane, Plan plan = {}) {
  while (from != to) {
    from = move_toward(from, to, 0.005);
    plan.push_back({Eight::at(from, lane)});
  }
  return plan;
}

// Drives the client through the plan's points by its own inputs, and then stops.
void follow(SessionClient& client, Plan plan) {
  client.after_tick = [plan = std::move(plan)](SessionClient& self) mutable {
    const BodyState& body = self.own().state.body;
    while (!plan.empty() && length(plan.front().to - body.position.xy()) < 7) plan.pop_front();
    self.input = {.brake = 1, .reset = self.input.reset};
    if (plan.empty()) return;
    const Vec3 to = body.frame().to_local({plan.front().to.x, plan.front().to.y, 0});
    const double speed = plan.front().backward ? -4 : 9;
    self.input.brake = 0;
    self.input.throttle = static_cast<float>(clamp_abs((speed - body.forward_speed()) / 3, 0.6));
    self.input.steer = static_cast<float>(clamp_abs(-2 * to.y / length(to.xy()), 1));
  };
}

Standing own_line(const SessionClient& client) { return line_of(client, client.id()); }
std::vector<std::string> names_in(const SessionClient& client) {
  std::vector<std::string> names;
  for (const Standing& line : standings_of(client)) names.push_back(line.name);
  return names;
}

// A drag strip along x, from a grid at -10 m to a finish at 100 m.
Level strip_level() {
  Level level = plane_level(1, 0, 1024);
  level.routes = {{.name = "strip", .points = {{-30, 0}, {120, 0}}, .width = 12}};
  level.course = {"strip", 1, {{{0, 0}}, {{50, 0}}, {{100, 0}}}, {{{-10, 3}}, {{-10, -3}}}};
  return level;
}

// L2.
TEST(Race, EveryoneCountsTheSameLapsAndNeitherReversingNorCuttingAddsOne) {
  MatchSession session(eight_level(), racing());
  SessionClient& cutter = session.join(kLossyLink, {.name = "Cutter"});
  SessionClient& honest = session.join(kLossyLink, {.name = "Honest"});
  SessionClient& reverser = session.join(kLossyLink, {.name = "Reverser"});
  ASSERT_TRUE(session.reach(honest, RoundPhase::kRunning));

  follow(honest, along(0, 2.1, 0));
  Plan cutting = along(0, 0.22, 5);
  for (int i = 0; i < 2; ++i) cutting = along(0.78, 1.22, 5, cutting);
  follow(cutter, along(0.78, 1.04, 5, cutting));
  Plan reversing = along(0, 1.02, -5);
  for (int i = 0; i < 2; ++i) {
    reversing.push_back({Eight::at(-0.02, -5), true});
    reversing.push_back({Eight::at(0.02, -5)});
  }
  follow(reverser, reversing);

  std::map<VehicleId, int> crossings;  // of the start line, southward
  std::map<VehicleId, Vec2> before;
  std::set<std::pair<std::string, RacerState>> notices;
  session.observe = [&] {
    for (const SessionClient* client : {&cutter, &honest, &reverser}) {
      const Standing line = own_line(*client);
      if (line.progress.state != RacerState::kRacing)
        notices.emplace(line.name, line.progress.state);
    }
    for (const VehicleState& vehicle : session.world().state().vehicles) {
      const Vec2 at = vehicle.body.position.xy();
      const Vec2 from = std::exchange(before[vehicle.id], at);
      if (at.x > 60 && from.y > 0 && at.y <= 0) ++crossings[vehicle.id];
    }
  };
  session.run(135);
  ASSERT_EQ(crossings[honest.id()], 3);
  ASSERT_EQ(crossings[reverser.id()], 4);
  ASSERT_EQ(crossings[cutter.id()], 4);

  session.join(kLossyLink, {.spectate = true});
  session.run(1);
  for (const SessionClient& client : session.clients) {
    ASSERT_THAT(names_in(client), ElementsAre("Honest", "Reverser", "Cutter"));
    for (const Standing& line : standings_of(honest)) {
      EXPECT_EQ(line_of(client, line.vehicle).laps, line.laps);
      EXPECT_EQ(values_of(client).get(of_vehicle(line.vehicle), "row"),
                session.authority.values().get(of_vehicle(line.vehicle), "row"));
    }
  }
  EXPECT_TRUE(notices.contains({"Cutter", RacerState::kMissedCheckpoint}));
  EXPECT_THAT(notices, testing::Not(testing::Contains(testing::Key("Honest"))));
  session.match.end();
  EXPECT_EQ(session.count("lap"), 3U);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(session.results<RaceResult>().at(0).racers.at(i).laps, 2 - static_cast<int>(i));
    EXPECT_EQ(standings_of(honest)[i].laps.count, 2 - i);
  }
}

TEST(Race, FullThrottleOnTheGridMovesNothingAndTheLaunchIsPredictedExactly) {
  MatchSession session(strip_level(), racing(0, 1));
  SessionClient& client = session.join("rtt=150");
  ASSERT_TRUE(session.reach(client, RoundPhase::kCountdown));
  session.run(0.5);
  client.input = {.throttle = 1};
  const CorrectionCounts before = client.statistics().corrections;
  const Tick start = round_of(client).start;
  double worst = 0;
  client.after_tick = [&](SessionClient& self) {
    worst = std::max(worst, self.statistics().own_error);
  };
  while (session.world().tick() < start) session.tick();
  EXPECT_LT(length(session.place(client.id()) - Vec2{-10, 3}), 0.001);
  EXPECT_EQ(session.truth(client.id()).controls.throttle, 0);
  session.tick();
  EXPECT_EQ(session.truth(client.id()).controls.throttle, 1);
  session.run(3);
  EXPECT_GT(session.place(client.id()).x, 0);
  EXPECT_EQ(worst, 0);
  EXPECT_EQ(client.statistics().corrections.blended, before.blended);
  EXPECT_EQ(client.statistics().corrections.teleported, before.teleported);
}

TEST(Race, TheFinishIsTimedWithinTheTickAtAnyRate) {
  for (const int rate : {20, 60, 240}) {
    MatchSession session(strip_level(), racing(0, 1), {"sedan"}, rate);
    SessionClient& client = session.join();
    client.input = {.throttle = 1};
    // By the speed and the distance left, at the last tick before the line.
    double expected = 0;
    session.observe = [&] {
      const BodyState& body = session.truth(client.id()).body;
      if (body.position.x >= 100 || body.velocity.x < 1) return;
      expected = static_cast<double>(session.world().tick() - round_of(client).start) / rate +
                 (100 - body.position.x) / body.velocity.x;
    };
    ASSERT_TRUE(session.reach(client, RoundPhase::kResults)) << rate;
    // That leaves out a dt² / 2v, with a under 4 m/s² and v over 20 m/s.
    const double time = session.results<RaceResult>().at(0).racers.at(0).time.value_or(0);
    EXPECT_NEAR(time, expected, 0.1 / square(rate)) << rate;
    EXPECT_EQ(own_line(client).laps.total_ms, std::lround(time * 1000));
  }
}

TEST(Race, AResetReturnsARacerToItsLastCheckpointAndGainsNothing) {
  MatchSession session(eight_level(), racing());
  SessionClient& client = session.join(kLossyLink);
  ASSERT_TRUE(session.reach(client, RoundPhase::kRunning));
  const auto reset = [&] {
    const std::uint8_t respawns = session.truth(client.id()).respawns;
    follow(client, {});
    ++client.input.reset;
    session.run(1.5);
    EXPECT_EQ(session.truth(client.id()).respawns, respawns + 1);
    return session.place(client.id());
  };
  EXPECT_GT(reset().y, 8);  // as far behind the line as the grid is

  follow(client, along(0, 0.22, 0));
  session.run(16);
  for (int i = 0; i < 3; ++i) EXPECT_LT(length(reset() - Eight::at(0.125)), 0.1);
  EXPECT_NEAR(wrap_angle(heading(client.own().state.body.orientation) - Eight::heading(0.125)), 0,
              0.1);
  EXPECT_EQ(own_line(client).progress.next_checkpoint, 2);
  EXPECT_EQ(own_line(client).progress.state, RacerState::kRacing);
}

TEST(Race, AStragglerRunsOutOfTimeAndTheNextGridIsInTheOrderOfTheResults) {
  MatchSession session(strip_level(), racing(0, 1));
  SessionClient& idler = session.join(kLossyLink, {.name = "Idler"});
  SessionClient& winner = session.join(kLossyLink, {.name = "Winner"});
  winner.input.throttle = 1;
  ASSERT_TRUE(session.run_until([&] { return round_of(winner).end != 0; }, 20));
  SessionClient& late = session.join(kLossyLink, {.name = "Late"});

  ASSERT_TRUE(session.reach(late, RoundPhase::kResults, 31));
  EXPECT_THAT(names_in(late), ElementsAre("Winner", "Idler"));
  EXPECT_EQ(own_line(winner).progress.state, RacerState::kFinished);
  EXPECT_FALSE(session.results<RaceResult>().at(0).racers.at(1).time);

  ASSERT_TRUE(session.reach(late, RoundPhase::kCountdown, 11));
  EXPECT_EQ(round_of(late).number, 2U);
  EXPECT_EQ(standings_of(late).size(), 3U);
  EXPECT_EQ(line_of(late, winner.id()).laps, RacerLaps());
  EXPECT_LT(length(session.place(winner.id()) - Vec2{-10, 3}), 0.01);
  EXPECT_LT(length(session.place(idler.id()) - Vec2{-10, -3}), 0.01);
  EXPECT_LT(session.place(late.id()).x, -15);
}

TEST(Race, RacersComeGoAndComeBackAndAnEmptyServerWaits) {
  MatchSession session(eight_level(), racing());
  SessionClient& watcher = session.join(kLossyLink, {.spectate = true});
  ASSERT_TRUE(session.reach(watcher, RoundPhase::kWaiting));
  SessionClient* first = &session.join(kLossyLink, {.name = "First"});
  ASSERT_TRUE(session.reach(*first, RoundPhase::kRunning));
  follow(*first, along(0, 0.2, 0));
  session.run(15);
  SessionClient& second = session.join(kLossyLink, {.name = "Second"});
  session.run(1);
  EXPECT_THAT(names_in(second), ElementsAre("First", "Second"));

  const Standing line = own_line(*first);
  const Identity identity = first->identity;
  const ResumeToken token = first->replica->resume_token();
  session.kill(*first);
  session.run(15);
  first = &session.join(kLossyLink, {.resume = token}, identity);
  session.run(1);
  EXPECT_EQ(own_line(*first), line);

  first->replica->leave_seat();
  session.run(1);
  first->replica->enter_nearest();
  session.run(1);
  EXPECT_EQ(own_line(*first), line);

  first->replica->leave();
  session.run(2);
  EXPECT_THAT(names_in(watcher), ElementsAre("Second"));
  EXPECT_EQ(round_of(watcher).number, 1U);
  second.replica->leave();
  ASSERT_TRUE(session.reach(watcher, RoundPhase::kWaiting));
  EXPECT_TRUE(standings_of(watcher).empty());
}

TEST(Race, APlayersFirstIsNumberOneAndOneWhoseVehicleIsReplacedRacesTheNewOne) {
  MatchSession session(eight_level(), racing(2));
  session.run(7);
  SessionClient& client = session.join();
  ASSERT_TRUE(session.reach(client, RoundPhase::kCountdown));
  ASSERT_TRUE(session.reach(client, RoundPhase::kRunning));
  EXPECT_EQ(round_of(client).number, 1U);
  session.authority.apply(Despawn{client.id()});
  session.run(0.2);
  ASSERT_TRUE(session.board(client, session.authority.spawn({}, Placement{{0, 200}})));
  EXPECT_EQ(phase_of(client), RoundPhase::kCountdown);
  EXPECT_EQ(standings_of(client).size(), 3U);
  EXPECT_EQ(own_line(client).progress.position, 3U);
}

TEST(Race, NobodyCanTakeTheVehicleOfARacerWhoStepsOut) {
  MatchSession session(eight_level(), racing());
  SessionClient& leader = session.join("", {.name = "Leader"});
  SessionClient& thief = session.join("", {.name = "Thief"});
  const VehicleId car = leader.id();
  follow(leader, along(0, 0.2, 5));
  session.run(22);
  leader.after_tick = nullptr;
  leader.replica->leave_seat();
  EXPECT_FALSE(session.board(thief, car));
  EXPECT_THAT(thief.replica->take_refusals(), ElementsAre(HasSubstr("another driver's")));
  ASSERT_TRUE(session.board(leader, car));
  EXPECT_THAT(names_in(leader), ElementsAre("Leader", "Thief"));
  EXPECT_EQ(own_line(leader).progress.next_checkpoint, 2);
}

TEST(Race, HoppingSeatsRetiresNoAiRacer) {
  MatchSession session(eight_level(), racing(3));
  SessionClient& hopper = session.join();
  ASSERT_TRUE(session.reach(hopper, RoundPhase::kRunning));
  const std::uint32_t number = round_of(hopper).number;
  for (const Opponent& opponent : session.match.opponents().all())
    EXPECT_FALSE(session.board(hopper, opponent.vehicle));
  EXPECT_EQ(standings_of(hopper).size(), 4U);
  EXPECT_EQ(round_of(hopper).number, number);
}

TEST(Race, AnAiDriverDoesNotRaceOnForAPlayerWhoTookItsCarAndSteppedOut) {
  MatchSession session(eight_level(), {.ai = 1});
  SessionClient& player = session.join();
  const VehicleId car = session.match.opponents().all()[0].vehicle;
  ASSERT_TRUE(session.board(player, car));
  session.match.change_mode("race");
  ASSERT_TRUE(session.reach(player, RoundPhase::kRunning));
  player.replica->leave_seat();
  session.run(15);
  EXPECT_LT(length(session.truth(car).body.velocity), 0.1);
}

TEST(Race, FinishersWaitOnlyTwentySecondsForAPlayerWhoSitsIdle) {
  MatchSession session(eight_level(), racing(1, 1));
  session.join();
  ASSERT_TRUE(session.run_until([&] { return session.count("lap") == 1; }, 90));
  EXPECT_FALSE(session.finish_races(1, 19.8));
  EXPECT_TRUE(session.finish_races(1, 0.4));
}

TEST(Race, FinishersWaitForASlowRacerWhoKeepsGoing) {
  MatchSession session(eight_level(), racing(0, 1));
  SessionClient& fast = session.join();
  SessionClient& slow = session.join();
  ASSERT_TRUE(session.reach(fast, RoundPhase::kRunning));
  follow(fast, along(0, 1.1, 5));
  session.run(15);
  follow(slow, along(0, 1.1, 0));
  ASSERT_TRUE(session.finish_races(1, 100));
  EXPECT_TRUE(session.results<RaceResult>()[0].racers.at(1).time);
}

TEST(Race, DrivingAStretchAgainOrBackToAMissedCheckpointIsNotIdling) {
  for (const bool misses : {false, true}) {
    Race race(std::make_shared<const Racetrack>(Eight::route(), Eight::course().checkpoints), 1);
    VehicleState car;
    car.body.velocity = {2, 0, 0};
    const auto put = [&](double phase, double lane) {
      const Vec2 at = Eight::at(phase, lane);
      car.body.position = {at.x, at.y, 0};
    };
    put(-0.02, 0);
    race.enter({VehicleId{1}, 1}, car, 0);
    race.enter({VehicleId{2}, 2}, car, 0);
    const auto drive = [&](Racer& racer, double from, double to, double lane, int start, int end) {
      for (int tenth = 10 * start + 1; tenth <= 10 * end; ++tenth) {
        put(mix(from, to, (tenth / 10.0 - start) / (end - start)), lane);
        race.advance(racer, car, tenth / 10.0);
      }
    };
    drive(race.racers()[0], -0.02, 1.01, 0, 0, 100);
    ASSERT_TRUE(race.has_winner());
    Racer& slow = race.racers()[1];
    if (misses) {
      drive(slow, -0.02, 0.22, -17, 0, 100);
      drive(slow, 0.22, 0.16, -17, 100, 130);
    } else {
      drive(slow, -0.02, 0.12, 0, 0, 100);
      ++car.respawns;
      drive(slow, 0, 0.1, 0, 100, 130);
    }
    ASSERT_EQ(slow.counter.missed_checkpoint(), misses);
    EXPECT_FALSE(race.is_over(130)) << misses;
    drive(slow, misses ? 0.16 : 0.1, misses ? 0.15 : 0.11, misses ? -17 : 0, 130, 150);
    EXPECT_TRUE(race.is_over(150)) << "half the winner's time again is still the limit";
  }
}

TEST(Race, TheGapOfOneWhoMissedACheckpointGoesOnGrowing) {
  MatchSession session(eight_level(), racing());
  SessionClient& leader = session.join();
  SessionClient& stray = session.join();
  ASSERT_TRUE(session.reach(leader, RoundPhase::kRunning));
  follow(leader, along(0, 1, 5));
  follow(stray, along(0.15, 1, 0, along(0.03, 0.15, -17)));
  ASSERT_TRUE(
      session.run_until([&] { return own_line(leader).progress.next_checkpoint == 2; }, 20));
  session.run(30.5);
  ASSERT_EQ(own_line(stray).progress.state, RacerState::kMissedCheckpoint);
  ASSERT_EQ(own_line(stray).progress.next_checkpoint, 1);
  EXPECT_EQ(own_line(stray).progress.gap_ms, 30'000U);
}

double meters_off_the_road(Vec2 at) {
  const Racetrack track(Eight::route());
  return length(at - track.nearest(at, 0, track.length()).at) - Eight::route().width / 2;
}

TEST(Race, ARacerWhoParksOnTheTrackIsPutBesideItAndAResetBringsItBack) {
  MatchSession session(eight_level(), racing());
  SessionClient& blocker = session.join();
  ASSERT_TRUE(session.reach(blocker, RoundPhase::kRunning));
  session.run(19);
  EXPECT_LT(meters_off_the_road(session.place(blocker.id())), 0);
  session.run(2);
  EXPECT_GT(meters_off_the_road(session.place(blocker.id())), 2);
  ++blocker.input.reset;
  session.run(3);
  EXPECT_LT(meters_off_the_road(session.place(blocker.id())), 0);
}

TEST(Race, WhatAPlayerLeftOnTheTrackIsPutBesideItWithItsTrailerButNotTheLevelsOwn) {
  Level level = eight_level();
  level.parked = {{"sedan", Eight::at(0.6)}, {"sedan", {200, 0}}, {"trailer", {200, 50}}};
  MatchSession session(level, {}, {"sedan", "trailer"});
  const VehicleId untouched{1};
  const VehicleId borrowed{2};
  const VehicleId trailer{3};
  SessionClient& player = session.join();
  const VehicleId own = player.id();
  ASSERT_TRUE(session.board(player, borrowed));
  ASSERT_TRUE(session.board(player, own));
  session.authority.apply(Respawn{borrowed, {Eight::at(0.375)}});
  session.authority.apply(Respawn{trailer, {Eight::at(0.375) - Vec2{7, 0}}});
  session.authority.apply(Tow{trailer, {borrowed, TowLink::kRope}});
  session.match.change_mode("race");
  ASSERT_TRUE(session.reach(player, RoundPhase::kRunning));
  session.run(0.5);
  EXPECT_GT(meters_off_the_road(session.place(borrowed)), 2);
  EXPECT_GT(meters_off_the_road(session.place(trailer)), 2);
  EXPECT_LT(meters_off_the_road(session.place(untouched)), 0);
}

TEST(Race, ARacerWhoDrivesAgainstTheOthersIsTurnedRoundAfterEightSeconds) {
  MatchSession session(eight_level(), racing());
  SessionClient& client = session.join();
  ASSERT_TRUE(session.reach(client, RoundPhase::kRunning));
  Plan backward = along(-0.03, -0.2, 0);
  for (Leg& leg : backward) leg.backward = true;
  follow(client, backward);
  const auto is_warned = [&] { return own_line(client).progress.state == RacerState::kWrongWay; };
  ASSERT_TRUE(session.run_until(is_warned, 10));
  EXPECT_NEAR(session.run_until([&] { return !is_warned(); }, 10).value_or(0), 8, 0.2);
  EXPECT_LT(length(session.place(client.id()) - Eight::at(-0.02)), 2);
}

TEST(Race, NoRopeHoldsARacerAndNoOutsiderStaysOnTheTrackOrDoesDamage) {
  MatchSession session(eight_level(), racing(), {"banger", "helicopter", "tank"});
  const SessionClient& racer = session.join();
  const SessionClient& rival = session.join();
  const SessionClient& gunman = session.join("", {.vehicle = "tank"});
  const SessionClient& outsider = session.join("", {.vehicle = "helicopter"});
  ASSERT_TRUE(session.reach(racer, RoundPhase::kRunning));
  session.authority.apply(Tow{racer.id(), {rival.id(), TowLink::kRope}});
  session.authority.apply(Respawn{outsider.id(), {Eight::at(0.1)}});
  session.run(0.5);
  EXPECT_EQ(session.truth(racer.id()).tow.tug, kNoVehicle);
  EXPECT_GT(meters_off_the_road(session.place(outsider.id())), 2);
  EXPECT_FALSE(session.match.mode().allows_damage(outsider.id(), racer.id()));
  EXPECT_FALSE(session.match.mode().allows_damage(gunman.id(), racer.id()));
  EXPECT_TRUE(session.match.mode().allows_damage(rival.id(), racer.id()));
}

TEST(Race, AVehicleThatCannotRaceIsToldSoOnceAndPutOffTheTrack) {
  MatchSession session(eight_level(), racing(), {"sedan", "turret", "helicopter"});
  for (const char* vehicle : {"turret", "helicopter"}) {
    SessionClient& client = session.join("", {.vehicle = vehicle});
    session.run(1);
    EXPECT_THAT(lines_told(client), ElementsAre(testing::AnyOf("cannot_move", "no_grid_place")));
    EXPECT_EQ(phase_of(client), RoundPhase::kWaiting);
    for (const Vec2 point : Eight::route().points) {
      ASSERT_GT(length(point - session.place(client.id())), 7);
    }
  }
}

TEST(Race, AChangeOfModeLetsTheGridGo) {
  MatchSession session(eight_level(), racing());
  SessionClient& client = session.join();
  client.input.throttle = 1;
  ASSERT_TRUE(session.reach(client, RoundPhase::kCountdown));
  session.match.change_mode("free");
  session.run(2);
  EXPECT_EQ(phase_of(client), std::nullopt);
  EXPECT_TRUE(standings_of(client).empty());
  EXPECT_GT(session.truth(client.id()).body.forward_speed(), 3);
  session.match.change_mode("race");
  EXPECT_TRUE(session.reach(client, RoundPhase::kCountdown));
}

TEST(Race, TheHudShowsEachRacerItsOwnCardAndGatesAndEveryoneTheResults) {
  MatchSession session(strip_level(), racing(0, 1));
  SessionClient& idler = session.join("", {.name = "Idler"});
  SessionClient& winner = session.join("", {.name = "Winner"});
  winner.input.throttle = 1;
  ASSERT_TRUE(session.run_until([&] { return session.place(winner.id()).x > 70; }, 20));
  EXPECT_EQ(widget_of<hud::Card>(winner, true).figure, "1");
  EXPECT_EQ(widget_of<hud::Card>(idler, true).figure, "2");
  EXPECT_FALSE(values_of(idler).read<hud::Card>(of_vehicle(winner.id())));
  const std::vector<hud::Gate> ahead = widget_of<hud::NextGates>(winner, true).gates;
  ASSERT_EQ(ahead.size(), 1U);
  EXPECT_EQ(ahead[0].at, (Vec2{100, 0}));
  EXPECT_TRUE(ahead[0].checkered);

  ASSERT_TRUE(session.run_until([&] { return round_of(idler).end != 0; }, 20));
  EXPECT_EQ(widget_of<hud::Banner>(winner, true).text, (hud::Text{"finished", {"1"}}));
  EXPECT_EQ(widget_of<hud::Banner>(idler).text.key, "ends_within");
  ASSERT_TRUE(session.reach(idler, RoundPhase::kResults, 31));
  EXPECT_TRUE(widget_of<hud::Table>(idler).large);
  const std::uint32_t ms = own_line(winner).laps.total_ms;
  EXPECT_EQ(values_of(idler).read<hud::Row>(of_vehicle(winner.id()))->cells.at(0).arguments.at(0),
            fmt::format("0:{:06.3f}", ms / 1000.0));
  EXPECT_EQ(widget_of<hud::Row>(idler, true).cells.at(0), (hud::Text{"laps_done", {"0", "1"}}));
}

}  // namespace
}  // namespace switchback
