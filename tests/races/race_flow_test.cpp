// Races as players meet them, over emulated links.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <set>

#include "common/level/racetrack.h"
#include "server/modes/race/race.h"
#include "tests/races/meeting.h"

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

const RaceView& race_of(const SessionClient& client) { return client.replica->race(); }
Standing own_line(const SessionClient& client) {
  const Standing* line = race_of(client).find(client.id());
  return line != nullptr ? *line : Standing();
}
std::vector<std::string> names_in(const SessionClient& client) {
  std::vector<std::string> names;
  for (const Standing& line : race_of(client).standings) names.push_back(line.name.text);
  return names;
}

// A drag strip along x, from a grid at -10 m to a finish at 100 m.
Level strip_level() {
  Level level = plane_level(1, 0, 1024);
  level.routes = {{.name = "strip", .points = {{-30, 0}, {120, 0}}, .width = 12}};
  level.race = {"strip", 1, {{{0, 0}}, {{50, 0}}, {{100, 0}}}, {{{-10, 3}}, {{-10, -3}}}};
  return level;
}

// L2.
TEST(Race, EveryoneCountsTheSameLapsAndNeitherReversingNorCuttingAddsOne) {
  Meeting meeting(eight_level(), racing());
  SessionClient& cutter = meeting.join(kLossyLink, {.name = "Cutter"});
  SessionClient& honest = meeting.join(kLossyLink, {.name = "Honest"});
  SessionClient& reverser = meeting.join(kLossyLink, {.name = "Reverser"});
  ASSERT_TRUE(meeting.reach(honest, RacePhase::kRunning));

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
  std::set<std::pair<std::string, RacerState>> notices;  // as one client heard them
  meeting.observe = [&] {
    for (const Standing& line : race_of(honest).standings) {
      if (line.progress.state != RacerState::kRacing)
        notices.emplace(line.name.text, line.progress.state);
    }
    for (const VehicleState& vehicle : meeting.world().state().vehicles) {
      const Vec2 at = vehicle.body.position.xy();
      const Vec2 from = std::exchange(before[vehicle.id], at);
      if (at.x > 60 && from.y > 0 && at.y <= 0) ++crossings[vehicle.id];
    }
  };
  meeting.run(135);
  ASSERT_EQ(crossings[honest.id()], 3);
  ASSERT_EQ(crossings[reverser.id()], 4);
  ASSERT_EQ(crossings[cutter.id()], 4);

  meeting.join(kLossyLink, {.spectate = true});
  meeting.run(1);
  for (const SessionClient& client : meeting.clients) {
    ASSERT_THAT(names_in(client), ElementsAre("Honest", "Reverser", "Cutter"));
    EXPECT_EQ(race_of(client).standings, race_of(honest).standings);
  }
  EXPECT_TRUE(notices.contains({"Cutter", RacerState::kMissedCheckpoint}));
  EXPECT_THAT(notices, testing::Not(testing::Contains(testing::Key("Honest"))));
  meeting.match.end();
  EXPECT_EQ(meeting.match.record().laps, 3U);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(meeting.match.record().races.at(0).racers.at(i).laps, 2 - static_cast<int>(i));
    EXPECT_EQ(race_of(honest).standings[i].laps.count, 2 - i);
  }
}

TEST(Race, FullThrottleOnTheGridMovesNothingAndTheLaunchIsPredictedExactly) {
  Meeting meeting(strip_level(), racing(0, 1));
  SessionClient& client = meeting.join("rtt=150");
  ASSERT_TRUE(meeting.reach(client, RacePhase::kCountdown));
  meeting.run(0.5);
  client.input = {.throttle = 1};
  const CorrectionCounts before = client.statistics().corrections;
  const Tick start = race_of(client).status.start;
  double worst = 0;
  client.after_tick = [&](SessionClient& self) {
    worst = std::max(worst, self.statistics().own_error);
  };
  while (meeting.world().tick() < start) meeting.tick();
  EXPECT_LT(length(meeting.place(client.id()) - Vec2{-10, 3}), 0.001);
  EXPECT_EQ(meeting.truth(client.id()).controls.throttle, 0);
  meeting.tick();
  EXPECT_EQ(meeting.truth(client.id()).controls.throttle, 1);
  meeting.run(3);
  EXPECT_GT(meeting.place(client.id()).x, 0);
  EXPECT_EQ(worst, 0);
  EXPECT_EQ(client.statistics().corrections.blended, before.blended);
  EXPECT_EQ(client.statistics().corrections.teleported, before.teleported);
}

TEST(Race, TheFinishIsTimedWithinTheTickAtAnyRate) {
  for (const int rate : {20, 60, 240}) {
    Meeting meeting(strip_level(), racing(0, 1), {"sedan"}, rate);
    SessionClient& client = meeting.join();
    client.input = {.throttle = 1};
    // By the speed and the distance left, at the last tick before the line.
    double expected = 0;
    meeting.observe = [&] {
      const BodyState& body = meeting.truth(client.id()).body;
      if (body.position.x >= 100 || body.velocity.x < 1) return;
      expected = static_cast<double>(meeting.world().tick() - race_of(client).status.start) / rate +
                 (100 - body.position.x) / body.velocity.x;
    };
    ASSERT_TRUE(meeting.reach(client, RacePhase::kResults)) << rate;
    // That leaves out a dt² / 2v, with a under 4 m/s² and v over 20 m/s.
    const double time = meeting.match.record().races.at(0).racers.at(0).time.value_or(0);
    EXPECT_NEAR(time, expected, 0.1 / square(rate)) << rate;
    EXPECT_EQ(own_line(client).laps.total_ms, std::lround(time * 1000));
  }
}

TEST(Race, AResetReturnsARacerToItsLastCheckpointAndGainsNothing) {
  Meeting meeting(eight_level(), racing());
  SessionClient& client = meeting.join(kLossyLink);
  ASSERT_TRUE(meeting.reach(client, RacePhase::kRunning));
  const auto reset = [&] {
    const std::uint8_t respawns = meeting.truth(client.id()).respawns;
    follow(client, {});
    ++client.input.reset;
    meeting.run(1.5);
    EXPECT_EQ(meeting.truth(client.id()).respawns, respawns + 1);
    return meeting.place(client.id());
  };
  EXPECT_GT(reset().y, 8);  // as far behind the line as the grid is

  follow(client, along(0, 0.22, 0));
  meeting.run(16);
  for (int i = 0; i < 3; ++i) EXPECT_LT(length(reset() - Eight::at(0.125)), 0.1);
  EXPECT_NEAR(wrap_angle(heading(client.own().state.body.orientation) - Eight::heading(0.125)), 0,
              0.1);
  EXPECT_EQ(own_line(client).progress.next_checkpoint, 2);
  EXPECT_EQ(own_line(client).progress.state, RacerState::kRacing);
}

TEST(Race, AStragglerRunsOutOfTimeAndTheNextGridIsInTheOrderOfTheResults) {
  Meeting meeting(strip_level(), racing(0, 1));
  SessionClient& idler = meeting.join(kLossyLink, {.name = "Idler"});
  SessionClient& winner = meeting.join(kLossyLink, {.name = "Winner"});
  winner.input.throttle = 1;
  ASSERT_TRUE(meeting.run_until([&] { return race_of(winner).status.end != 0; }, 20));
  SessionClient& late = meeting.join(kLossyLink, {.name = "Late"});

  ASSERT_TRUE(meeting.reach(late, RacePhase::kResults, 31));
  EXPECT_THAT(names_in(late), ElementsAre("Winner", "Idler"));
  EXPECT_EQ(own_line(winner).progress.state, RacerState::kFinished);
  EXPECT_FALSE(meeting.match.record().races.at(0).racers.at(1).time);

  ASSERT_TRUE(meeting.reach(late, RacePhase::kCountdown, 11));
  EXPECT_EQ(race_of(late).status.number, 2U);
  EXPECT_EQ(race_of(late).standings.size(), 3U);
  EXPECT_EQ(race_of(late).find(winner.id())->laps, RacerLaps());
  EXPECT_LT(length(meeting.place(winner.id()) - Vec2{-10, 3}), 0.01);
  EXPECT_LT(length(meeting.place(idler.id()) - Vec2{-10, -3}), 0.01);
  EXPECT_LT(meeting.place(late.id()).x, -15);
}

TEST(Race, RacersComeGoAndComeBackAndAnEmptyServerWaits) {
  Meeting meeting(eight_level(), racing());
  SessionClient& watcher = meeting.join(kLossyLink, {.spectate = true});
  ASSERT_TRUE(meeting.reach(watcher, RacePhase::kWaiting));
  SessionClient* first = &meeting.join(kLossyLink, {.name = "First"});
  ASSERT_TRUE(meeting.reach(*first, RacePhase::kRunning));
  follow(*first, along(0, 0.2, 0));
  meeting.run(15);
  SessionClient& second = meeting.join(kLossyLink, {.name = "Second"});
  meeting.run(1);
  EXPECT_THAT(names_in(second), ElementsAre("First", "Second"));

  const Standing line = own_line(*first);
  const Identity identity = first->identity;
  const ResumeToken token = first->replica->resume_token();
  meeting.kill(*first);
  meeting.run(15);
  first = &meeting.join(kLossyLink, {.resume = token}, identity);
  meeting.run(1);
  EXPECT_EQ(own_line(*first), line);

  first->replica->leave_seat();
  meeting.run(1);
  first->replica->enter_nearest();
  meeting.run(1);
  EXPECT_EQ(own_line(*first), line);

  first->replica->leave();
  meeting.run(2);
  EXPECT_THAT(names_in(watcher), ElementsAre("Second"));
  EXPECT_EQ(race_of(watcher).status.number, 1U);
  second.replica->leave();
  ASSERT_TRUE(meeting.reach(watcher, RacePhase::kWaiting));
  EXPECT_TRUE(race_of(watcher).standings.empty());
}

TEST(Race, NobodyCanTakeTheVehicleOfARacerWhoStepsOut) {
  Meeting meeting(eight_level(), racing());
  SessionClient& leader = meeting.join("", {.name = "Leader"});
  SessionClient& thief = meeting.join("", {.name = "Thief"});
  const VehicleId car = leader.id();
  follow(leader, along(0, 0.2, 5));
  meeting.run(22);
  leader.after_tick = nullptr;
  leader.replica->leave_seat();
  EXPECT_FALSE(meeting.board(thief, car));
  EXPECT_THAT(thief.replica->take_refusals(), ElementsAre(HasSubstr("another driver's")));
  ASSERT_TRUE(meeting.board(leader, car));
  EXPECT_THAT(names_in(leader), ElementsAre("Leader", "Thief"));
  EXPECT_EQ(own_line(leader).progress.next_checkpoint, 2);
}

TEST(Race, HoppingSeatsRetiresNoAiRacer) {
  Meeting meeting(eight_level(), racing(3));
  SessionClient& hopper = meeting.join();
  ASSERT_TRUE(meeting.reach(hopper, RacePhase::kRunning));
  const std::uint32_t number = race_of(hopper).status.number;
  for (const Opponent& opponent : meeting.match.opponents().all())
    EXPECT_FALSE(meeting.board(hopper, opponent.vehicle));
  EXPECT_EQ(race_of(hopper).standings.size(), 4U);
  EXPECT_EQ(race_of(hopper).status.number, number);
}

TEST(Race, AnAiDriverDoesNotRaceOnForAPlayerWhoTookItsCarAndSteppedOut) {
  Meeting meeting(eight_level(), {.ai = 1});
  SessionClient& player = meeting.join();
  const VehicleId car = meeting.match.opponents().all()[0].vehicle;
  ASSERT_TRUE(meeting.board(player, car));
  meeting.match.change_mode(ModeName::kRace);
  ASSERT_TRUE(meeting.reach(player, RacePhase::kRunning));
  player.replica->leave_seat();
  meeting.run(15);
  EXPECT_LT(length(meeting.truth(car).body.velocity), 0.1);
}

TEST(Race, FinishersWaitOnlyTwentySecondsForAPlayerWhoSitsIdle) {
  Meeting meeting(eight_level(), racing(1, 1));
  meeting.join();
  ASSERT_TRUE(meeting.run_until([&] { return meeting.match.record().laps == 1; }, 90));
  EXPECT_FALSE(meeting.finish_races(1, 19.8));
  EXPECT_TRUE(meeting.finish_races(1, 0.4));
}

TEST(Race, FinishersWaitForASlowRacerWhoKeepsGoing) {
  Meeting meeting(eight_level(), racing(0, 1));
  SessionClient& fast = meeting.join();
  SessionClient& slow = meeting.join();
  ASSERT_TRUE(meeting.reach(fast, RacePhase::kRunning));
  follow(fast, along(0, 1.1, 5));
  meeting.run(15);
  follow(slow, along(0, 1.1, 0));
  ASSERT_TRUE(meeting.finish_races(1, 100));
  EXPECT_TRUE(meeting.match.record().races[0].racers.at(1).time);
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
  Meeting meeting(eight_level(), racing());
  SessionClient& leader = meeting.join();
  SessionClient& stray = meeting.join();
  ASSERT_TRUE(meeting.reach(leader, RacePhase::kRunning));
  follow(leader, along(0, 1, 5));
  follow(stray, along(0.15, 1, 0, along(0.03, 0.15, -17)));
  ASSERT_TRUE(
      meeting.run_until([&] { return own_line(leader).progress.next_checkpoint == 2; }, 20));
  meeting.run(30.5);
  ASSERT_EQ(own_line(stray).progress.state, RacerState::kMissedCheckpoint);
  ASSERT_EQ(own_line(stray).progress.next_checkpoint, 1);
  EXPECT_EQ(own_line(stray).progress.gap_ms, 30'000U);
}

double meters_off_the_road(Vec2 at) {
  const Racetrack track(Eight::route());
  return length(at - track.nearest(at, 0, track.length()).at) - Eight::route().width / 2;
}

TEST(Race, ARacerWhoParksOnTheTrackIsPutBesideItAndAResetBringsItBack) {
  Meeting meeting(eight_level(), racing());
  SessionClient& blocker = meeting.join();
  ASSERT_TRUE(meeting.reach(blocker, RacePhase::kRunning));
  meeting.run(19);
  EXPECT_LT(meters_off_the_road(meeting.place(blocker.id())), 0);
  meeting.run(2);
  EXPECT_GT(meters_off_the_road(meeting.place(blocker.id())), 2);
  ++blocker.input.reset;
  meeting.run(3);
  EXPECT_LT(meters_off_the_road(meeting.place(blocker.id())), 0);
}

TEST(Race, WhatAPlayerLeftOnTheTrackIsPutBesideItWithItsTrailerButNotTheLevelsOwn) {
  Level level = eight_level();
  level.parked = {{"sedan", Eight::at(0.6)}, {"sedan", {200, 0}}, {"trailer", {200, 50}}};
  Meeting meeting(level, {}, {"sedan", "trailer"});
  const VehicleId untouched{1};
  const VehicleId borrowed{2};
  const VehicleId trailer{3};
  SessionClient& player = meeting.join();
  const VehicleId own = player.id();
  ASSERT_TRUE(meeting.board(player, borrowed));
  ASSERT_TRUE(meeting.board(player, own));
  meeting.authority.apply(Respawn{borrowed, {Eight::at(0.375)}});
  meeting.authority.apply(Respawn{trailer, {Eight::at(0.375) - Vec2{7, 0}}});
  meeting.authority.apply(Tow{trailer, {borrowed, TowLink::kRope}});
  meeting.match.change_mode(ModeName::kRace);
  ASSERT_TRUE(meeting.reach(player, RacePhase::kRunning));
  meeting.run(0.5);
  EXPECT_GT(meters_off_the_road(meeting.place(borrowed)), 2);
  EXPECT_GT(meters_off_the_road(meeting.place(trailer)), 2);
  EXPECT_LT(meters_off_the_road(meeting.place(untouched)), 0);
}

TEST(Race, ARacerWhoDrivesAgainstTheOthersIsTurnedRoundAfterEightSeconds) {
  Meeting meeting(eight_level(), racing());
  SessionClient& client = meeting.join();
  ASSERT_TRUE(meeting.reach(client, RacePhase::kRunning));
  Plan backward = along(-0.03, -0.2, 0);
  for (Leg& leg : backward) leg.backward = true;
  follow(client, backward);
  const auto is_warned = [&] { return own_line(client).progress.state == RacerState::kWrongWay; };
  ASSERT_TRUE(meeting.run_until(is_warned, 10));
  EXPECT_NEAR(meeting.run_until([&] { return !is_warned(); }, 10).value_or(0), 8, 0.2);
  EXPECT_LT(length(meeting.place(client.id()) - Eight::at(-0.02)), 2);
}

TEST(Race, NoRopeHoldsARacerAndNoOutsiderStaysOnTheTrackOrDoesDamage) {
  Meeting meeting(eight_level(), racing(), {"banger", "helicopter", "tank"});
  const SessionClient& racer = meeting.join();
  const SessionClient& rival = meeting.join();
  const SessionClient& gunman = meeting.join("", {.vehicle = "tank"});
  const SessionClient& outsider = meeting.join("", {.vehicle = "helicopter"});
  ASSERT_TRUE(meeting.reach(racer, RacePhase::kRunning));
  meeting.authority.apply(Tow{racer.id(), {rival.id(), TowLink::kRope}});
  meeting.authority.apply(Respawn{outsider.id(), {Eight::at(0.1)}});
  meeting.run(0.5);
  EXPECT_EQ(meeting.truth(racer.id()).tow.tug, kNoVehicle);
  EXPECT_GT(meters_off_the_road(meeting.place(outsider.id())), 2);
  EXPECT_FALSE(meeting.match.mode().lets_harm(outsider.id(), racer.id()));
  EXPECT_FALSE(meeting.match.mode().lets_harm(gunman.id(), racer.id()));
  EXPECT_TRUE(meeting.match.mode().lets_harm(rival.id(), racer.id()));
}

TEST(Race, AVehicleThatCannotRaceIsToldSoOnceAndPutOffTheTrack) {
  Meeting meeting(eight_level(), racing(), {"sedan", "turret", "helicopter"});
  for (const char* vehicle : {"turret", "helicopter"}) {
    SessionClient& client = meeting.join("", {.vehicle = vehicle});
    meeting.run(1);
    const auto chat = client.replica->take_chat();
    ASSERT_EQ(chat.size(), 1U);
    EXPECT_THAT(chat[0].text, HasSubstr("cannot race"));
    EXPECT_EQ(race_of(client).status.phase, RacePhase::kWaiting);
    for (const Vec2 point : Eight::route().points) {
      ASSERT_GT(length(point - meeting.place(client.id())), 7);
    }
  }
}

TEST(Race, AChangeOfModeLetsTheGridGo) {
  Meeting meeting(eight_level(), racing());
  SessionClient& client = meeting.join();
  client.input.throttle = 1;
  ASSERT_TRUE(meeting.reach(client, RacePhase::kCountdown));
  meeting.match.change_mode(ModeName::kFree);
  meeting.run(2);
  EXPECT_EQ(race_of(client).status.phase, RacePhase::kNone);
  EXPECT_TRUE(race_of(client).standings.empty());
  EXPECT_GT(meeting.truth(client.id()).body.forward_speed(), 3);
  meeting.match.change_mode(ModeName::kRace);
  EXPECT_TRUE(meeting.reach(client, RacePhase::kCountdown));
}

}  // namespace
}  // namespace switchback
