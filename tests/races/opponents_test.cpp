// The server's AI drivers, cruising and racing.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/level/racetrack.h"
#include "tests/races/meeting.h"

namespace switchback {
namespace {

using testing::StartsWith;

void expect_all_finish(const Level& level, std::size_t cars, int laps, std::uint64_t seed) {
  Meeting meeting(level, racing(cars, laps, seed));
  ASSERT_TRUE(meeting.finish_races(1, 200.0 * laps));
  const RaceResult& race = meeting.match.record().races.front();
  ASSERT_EQ(race.racers.size(), cars);
  double last = 0;
  for (const RacerResult& racer : race.racers) {
    EXPECT_EQ(racer.laps, laps) << racer.name << ", seed " << seed;
    EXPECT_GT(racer.time.value_or(0), std::exchange(last, racer.time.value_or(0)));
  }
  EXPECT_EQ(meeting.match.record().laps, cars * static_cast<std::size_t>(laps));
}

TEST(Opponents, SixteenFinishALapOfTheCircuit) {
  expect_all_finish(load_level("circuit"), 16, 1, 1);
}

TEST(DeepOpponents, SixteenFinishThreeLapsOfTheCircuit) {
  const Level circuit = load_level("circuit");
  for (std::uint64_t seed = 1; seed <= 5; ++seed) expect_all_finish(circuit, 16, 3, seed);
}

TEST(Opponents, RaceOnAClosedRouteOfALevelThatHasNoCourse) {
  Level level = eight_level();
  level.race.reset();
  prepare_level(level, racing());
  expect_all_finish(level, 2, 2, 1);

  level.race.reset();
  level.routes[0].closed = false;
  EXPECT_THROW(prepare_level(level, racing()), InputError);
}

TEST(Opponents, MoreThanTheGridHoldsLineUpBehindItAndTouchNothing) {
  for (const char* vehicle : {"sedan", "truck"}) {
    Meeting meeting(eight_level(), racing(20), {vehicle});
    meeting.run(0.1);
    const WorldState lined_up = meeting.world().state();
    ASSERT_EQ(lined_up.vehicles.size(), 20U);
    meeting.run(4);
    const Racetrack track(FigureEight::route());
    for (const VehicleState& before : lined_up.vehicles) {
      const Vec2 at = meeting.place(before.id);
      EXPECT_LT(length(at - before.body.position.xy()), 0.01) << vehicle;
      EXPECT_LT(length(at - track.nearest(at, -track.length(), -5).at), 7) << vehicle;
      EXPECT_FALSE(meeting.truth(before.id).chassis_touching) << vehicle;
    }
  }
}

TEST(Opponents, GiveUpARaceOfTheirOwnForAPlayerButNotForASpectator) {
  Meeting meeting(eight_level(), racing(2));
  meeting.run(12);
  const SessionClient& watcher = meeting.join(kLossyLink, {.spectate = true});
  const RaceView& race = watcher.replica->race();
  meeting.run(1);
  EXPECT_EQ(race.status.phase, RacePhase::kRunning);
  ASSERT_EQ(race.standings.size(), 2U);
  EXPECT_TRUE(race.standings[0].name.ai);

  const SessionClient& player = meeting.join(kLossyLink, {.name = "AI Alder"});
  ASSERT_TRUE(meeting.reach(watcher, RacePhase::kCountdown, 2));
  ASSERT_NE(race.find(player.id()), nullptr);
  EXPECT_FALSE(race.find(player.id())->name.ai);
}

// The commands and inputs of each tick are all that a recording has.
TEST(Opponents, ActOnlyThroughWhatATickRecordsAndTheSameSeedGivesTheSameRace) {
  const auto run = [](std::uint64_t seed) {
    Meeting meeting(eight_level(), racing(3, 1, seed));
    World copy(std::make_shared<const Level>(eight_level()));
    copy.add_model(load_vehicle("sedan"));
    bool same = true;
    meeting.observe = [&] {
      const TickRecord& tick = meeting.authority.last_tick();
      for (const Command& command : tick.commands) copy.apply(command.change);
      for (const auto& [vehicle, input] : tick.inputs) copy.set_input(vehicle, input);
      copy.step();
      same = same && copy.state() == meeting.world().state();
    };
    meeting.run(15);
    EXPECT_TRUE(same);
    return copy.state();
  };
  EXPECT_TRUE(run(1) == run(1));
  EXPECT_FALSE(run(1) == run(2));
}

TEST(Opponents, CruiseUnderTheirNamesAndYieldTheWheelToAPlayer) {
  Meeting meeting(eight_level(), {.ai = 1});
  meeting.run(6);
  const VehicleId car = meeting.match.opponents().all().front().vehicle;
  EXPECT_GT(meeting.truth(car).body.forward_speed(), 5);
  SessionClient& client = meeting.join();
  const auto listed = [&] {
    return std::ranges::count(client.replica->players(), true, &PlayerView::ai);
  };
  ASSERT_EQ(listed(), 1);
  EXPECT_THAT(client.replica->players().back().name, StartsWith("AI "));
  EXPECT_EQ(client.replica->race().status.phase, RacePhase::kNone);

  client.replica->leave_seat();
  for (int i = 0; i < 180; ++i) {
    client.replica->move_camera(meeting.truth(car).body.position);
    meeting.tick();
  }
  client.replica->enter_nearest();
  client.input.brake = 1;
  meeting.run(15);
  ASSERT_EQ(client.id(), car);
  EXPECT_EQ(meeting.match.chauffeurs().find(car), nullptr);
  EXPECT_LT(length(meeting.truth(car).body.velocity), 0.01);
  EXPECT_EQ(listed(), 0);

  client.replica->leave_seat();
  meeting.run(9);
  EXPECT_LT(length(meeting.truth(car).body.velocity), 0.01);
  meeting.run(6);
  EXPECT_GT(meeting.truth(car).body.forward_speed(), 3);

  EXPECT_EQ(listed(), 1);
  EXPECT_TRUE(meeting.authority.take_walkers().empty());  // the player cannot call it back

  meeting.authority.apply(Despawn{car});
  meeting.run(0.1);
  EXPECT_EQ(meeting.match.chauffeurs().find(car), nullptr);
  EXPECT_NE(meeting.world().find(meeting.match.opponents().all().front().vehicle), nullptr);
}

}  // namespace
}  // namespace switchback
