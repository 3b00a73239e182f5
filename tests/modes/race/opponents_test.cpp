// The server's AI drivers, cruising and racing.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/level/racetrack.h"
#include "server/modes/default_course.h"
#include "tests/modes/race/race_view.h"

namespace switchback {
namespace {

using testing::StartsWith;

void expect_all_finish(const Level& level, std::size_t cars, int laps, std::uint64_t seed,
                       double lap_seconds = 200) {
  MatchSession session(level, racing(cars, laps, seed));
  ASSERT_TRUE(session.finish_races(1, lap_seconds * laps));
  const RaceResult race = session.results<RaceResult>().front();
  ASSERT_EQ(race.racers.size(), cars);
  double last = 0;
  for (const RacerResult& racer : race.racers) {
    EXPECT_EQ(racer.laps, laps) << racer.name << ", seed " << seed;
    EXPECT_GT(racer.time.value_or(0), std::exchange(last, racer.time.value_or(0)));
  }
  EXPECT_EQ(session.count("lap"), cars * static_cast<std::size_t>(laps));
}

TEST(Opponents, SixteenFinishALapOfTheCircuit) {
  expect_all_finish(load_level("circuit"), 16, 1, 1);
}

TEST(Opponents, SixteenFinishALapOfTheCoast) { expect_all_finish(load_level("coast"), 16, 1, 1); }

TEST(Opponents, SixteenFinishTheRallyStage) {
  expect_all_finish(load_level("rally"), 16, 1, 1, 300);
}

TEST(Opponents, SixteenFinishALapOfTheValley) {
  Level valley = load_level("valley");
  provide_course(valley);
  expect_all_finish(valley, 16, 1, 1);
}

TEST(DeepOpponents, SixteenFinishThreeLapsOfTheCircuit) {
  const Level circuit = load_level("circuit");
  for (std::uint64_t seed = 1; seed <= 5; ++seed) expect_all_finish(circuit, 16, 3, seed);
}

TEST(Opponents, RaceOnAClosedRouteOfALevelThatHasNoCourse) {
  Level level = eight_level();
  level.course.reset();
  provide_course(level);
  expect_all_finish(level, 2, 2, 1);

  level.course.reset();
  level.routes[0].closed = false;
  EXPECT_THROW(provide_course(level), InputError);
}

TEST(Opponents, MoreThanTheGridHoldsLineUpBehindItAndTouchNothing) {
  for (const char* vehicle : {"sedan", "truck"}) {
    MatchSession session(eight_level(), racing(20), {vehicle});
    session.run(0.1);
    const WorldState lined_up = session.world().state();
    ASSERT_EQ(lined_up.vehicles.size(), 20U);
    session.run(4);
    const Racetrack track(FigureEight::route());
    for (const VehicleState& before : lined_up.vehicles) {
      const Vec2 at = session.place(before.id);
      EXPECT_LT(length(at - before.body.position.xy()), 0.01) << vehicle;
      EXPECT_LT(length(at - track.nearest(at, -track.length(), -5).at), 7) << vehicle;
      EXPECT_FALSE(session.truth(before.id).chassis_touching) << vehicle;
    }
  }
}

TEST(Opponents, GiveUpARaceOfTheirOwnForAPlayerButNotForASpectator) {
  MatchSession session(eight_level(), racing(2));
  session.run(12);
  const SessionClient& watcher = session.join(kLossyLink, {.spectate = true});
  session.run(1);
  EXPECT_EQ(phase_of(watcher), RoundPhase::kRunning);
  ASSERT_EQ(standings_of(watcher).size(), 2U);
  EXPECT_EQ(standings_of(watcher)[0].player, 0U);

  const SessionClient& player = session.join(kLossyLink, {.name = "AI Alder"});
  ASSERT_TRUE(session.reach(watcher, RoundPhase::kCountdown, 2));
  EXPECT_NE(line_of(watcher, player.id()).player, 0U);
}

// The commands and inputs of each tick are all that a recording has.
TEST(Opponents, ActOnlyThroughWhatATickRecordsAndTheSameSeedGivesTheSameRace) {
  const auto run = [](std::uint64_t seed) {
    MatchSession session(eight_level(), racing(3, 1, seed));
    World copy(std::make_shared<const Level>(eight_level()));
    copy.add_model(load_vehicle("sedan"));
    bool same = true;
    session.observe = [&] {
      const TickRecord& tick = session.authority.last_tick();
      for (const Command& command : tick.commands) copy.apply(command.change);
      for (const auto& [vehicle, input] : tick.inputs) copy.set_input(vehicle, input);
      copy.step();
      same = same && copy.state() == session.world().state();
    };
    session.run(15);
    EXPECT_TRUE(same);
    return copy.state();
  };
  EXPECT_TRUE(run(1) == run(1));
  EXPECT_FALSE(run(1) == run(2));
}

TEST(Opponents, CruiseUnderTheirNamesAndYieldTheWheelToAPlayer) {
  MatchSession session(eight_level(), {.ai = 1});
  session.run(6);
  const VehicleId car = session.match.opponents().all().front().vehicle;
  EXPECT_GT(session.truth(car).body.forward_speed(), 5);
  SessionClient& client = session.join();
  const auto listed = [&] {
    return std::ranges::count(client.replica->players(), true, &PlayerView::ai);
  };
  ASSERT_EQ(listed(), 1);
  EXPECT_THAT(client.replica->players().back().name, StartsWith("AI "));
  EXPECT_EQ(phase_of(client), std::nullopt);

  client.replica->leave_seat();
  for (int i = 0; i < 180; ++i) {
    client.replica->move_camera(session.truth(car).body.position);
    session.tick();
  }
  client.replica->enter_nearest();
  client.input.brake = 1;
  session.run(15);
  ASSERT_EQ(client.id(), car);
  EXPECT_EQ(session.match.ai_drivers().find(car), nullptr);
  EXPECT_LT(length(session.truth(car).body.velocity), 0.01);
  EXPECT_EQ(listed(), 0);

  client.replica->leave_seat();
  session.run(9);
  EXPECT_LT(length(session.truth(car).body.velocity), 0.01);
  session.run(6);
  EXPECT_GT(session.truth(car).body.forward_speed(), 3);

  EXPECT_EQ(listed(), 1);
  EXPECT_TRUE(session.authority.take_unseated_players().empty());  // the player cannot call it back

  session.authority.apply(Despawn{car});
  session.run(0.1);
  EXPECT_EQ(session.match.ai_drivers().find(car), nullptr);
  EXPECT_NE(session.world().find(session.match.opponents().all().front().vehicle), nullptr);
}

}  // namespace
}  // namespace switchback
