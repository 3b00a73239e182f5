// What patrols see, and what they do about it.
#include <gtest/gtest.h>

#include "tests/salvage/drill.h"

namespace switchback {
namespace {

constexpr Vec2 kFarAway{-400, -400};

// The player shows itself until a patrol is distracted, and then is gone.
void distract(Drill& drill, VehicleId patrol, Vec2 at) {
  drill.put_player(at);
  ASSERT_TRUE(
      drill.run_until([&] { return drill.patrol(patrol).task() != PatrolTask::kRounds; }, 8));
  drill.put_player(kFarAway);
}

bool is_over(Drill& drill) {
  return drill.run_until(
      [&] {
        return std::ranges::count(drill.squad.patrols(), PatrolTask::kRounds, &Patrol::task) ==
               std::ssize(drill.squad.patrols());
      },
      130);
}

TEST(Perception, GoesByRangeAngleAndLineOfSight) {
  Level level = meadow();
  add_box(level.scenery, {{20, -30, 0}, {21, -8, 5}});
  Drill drill(level);
  const VehicleId guard = drill.spawn("guard", {});
  const auto seen = [&](Vec2 at) {
    drill.put_player(at);
    return plainness(drill.world, *drill.world.find(guard), {70, radians(55)},
                     *drill.world.find(drill.player));
  };
  EXPECT_NEAR(seen({35, 0}), 0.5, 0.001);
  EXPECT_GT(seen({69, 0}), 0);
  EXPECT_EQ(seen({71, 0}), 0);
  EXPECT_GT(seen({30, 30 * std::tan(radians(54))}), 0);
  EXPECT_EQ(seen({30, 30 * std::tan(radians(56))}), 0);
  EXPECT_EQ(seen({30, -20}), 0);
  EXPECT_GT(seen({-8, 0}), 0) << "it is near enough to be heard";
}

TEST(Perception, ASlowVehicleInGrassIsUnseenWhereItIsSeenInTheOpen) {
  const auto is_noticed = [](bool grass, double speed) {
    Level level = meadow();
    if (grass) level.tall_grass = {{{45, 0}, 20}};
    Drill drill(level);
    const VehicleId guard = drill.post({{0, 0}, {300, 0}});
    drill.put_player({45, -5});
    drill.drive_player({45, 5}, speed);
    return drill.patrol(guard).suspicion().alertness() != Alertness::kCalm;
  };
  EXPECT_TRUE(is_noticed(false, 3));
  EXPECT_FALSE(is_noticed(true, 3));
  EXPECT_TRUE(is_noticed(true, 6));
}

TEST(Perception, RisesThroughEachLevelAndEndsInAnAttack) {
  Drill drill;
  const VehicleId guard = drill.post({{0, 0}, {300, 0}});
  drill.put_player({50, 0});
  std::vector<Alertness> levels{Alertness::kCalm};
  int hits = 0;
  drill.after_tick = [&] {
    const Alertness level = drill.patrol(guard).suspicion().alertness();
    if (level != levels.back()) levels.push_back(level);
    hits += static_cast<int>(std::ranges::count(drill.world.blows(), BlowType::kShot, &Blow::type));
  };
  drill.run(10);
  EXPECT_EQ(levels, (std::vector{Alertness::kCalm, Alertness::kNoticing, Alertness::kDistracted,
                                 Alertness::kAware}));
  EXPECT_TRUE(drill.said(guard, RadioLine::kContact));
  EXPECT_GT(hits, 5);
  drill.put_player(kFarAway);
  ASSERT_TRUE(is_over(drill));
  drill.run(5);
  EXPECT_TRUE(drill.said(guard, RadioLine::kLostThem));
  EXPECT_EQ(levels.back(), Alertness::kCalm);
}

TEST(Perception, APatrolThatIsHitFromBehindTurnsToLook) {
  Drill drill;
  const VehicleId guard = drill.post({{0, 0}, {300, 0}});
  drill.put_player({-40, 0});
  drill.run(2);
  EXPECT_EQ(drill.patrol(guard).suspicion().value(), 0);
  drill.world.apply(Harm{guard, 500});
  EXPECT_TRUE(
      drill.run_until([&] { return drill.patrol(guard).task() == PatrolTask::kAttacking; }, 30));
}

TEST(Investigation, TheFinderGoesIfItIsCloserAndCallsTheNearestToWatch) {
  Drill drill;
  const VehicleId finder = drill.post({{0, 0}, {300, 0}});
  const VehicleId far = drill.post({{0, 200}, {-300, 200}});
  const VehicleId near = drill.post({{0, 70}, {-300, 70}});
  distract(drill, finder, {60, 0});
  EXPECT_EQ(drill.patrol(finder).task(), PatrolTask::kInvestigating);
  EXPECT_EQ(drill.patrol(near).task(), PatrolTask::kWatching);
  EXPECT_EQ(drill.patrol(far).task(), PatrolTask::kRounds);

  std::map<VehicleId, double> closest{{finder, 1e9}, {near, 1e9}};
  std::map<VehicleId, double> last_busy;
  drill.after_tick = [&] {
    for (auto& [id, least] : closest) {
      least = std::min(least, length(drill.place(id) - Vec2{60, 0}));
      if (drill.patrol(id).task() != PatrolTask::kRounds) last_busy[id] = drill.time();
    }
  };
  ASSERT_TRUE(is_over(drill));
  EXPECT_LT(closest[finder], 21);
  EXPECT_GT(closest[near], 30);
  EXPECT_GT(last_busy[near], last_busy[finder] + 2);
  EXPECT_GT(drill.said(near, RadioLine::kCoveringYou).value(),
            drill.said(finder, RadioLine::kIWillCheck).value() + 1);
  EXPECT_TRUE(drill.said(finder, RadioLine::kAllClear));
  EXPECT_FALSE(drill.squad.temper().searching);
}

TEST(Investigation, TheOtherGoesIfItIsCloserAndSetsOffFirst) {
  Drill drill;
  const VehicleId finder = drill.post({{0, 0}, {300, 0}});
  const VehicleId other = drill.post({{60, 25}, {60, 300}});
  distract(drill, finder, {65, 0});
  EXPECT_EQ(drill.patrol(finder).task(), PatrolTask::kWatching);
  EXPECT_EQ(drill.patrol(other).task(), PatrolTask::kInvestigating);
  drill.run(2);
  EXPECT_TRUE(drill.said(finder, RadioLine::kGoCheck) && drill.said(other, RadioLine::kOnMyWay));
  EXPECT_LT(drill.speed(finder) + drill.speed(other), 0.2);
  ASSERT_TRUE(drill.run_until([&] { return drill.speed(other) > 0.3; }, 3));
  EXPECT_LT(drill.speed(finder), 0.1);
  EXPECT_TRUE(drill.run_until([&] { return drill.speed(finder) > 0.3; }, 4));
}

TEST(Investigation, AWreckStartsASearchForGoodThatLooksIntoTheGrass) {
  Level level = meadow();
  level.tall_grass = {{{150, 45}, 12}};
  Drill drill(level);
  const VehicleId guard = drill.post({{0, 0}, {150, 0}}, 6);
  const VehicleId wreck = drill.spawn("guard", {60, -25});
  drill.world.apply(Wreck{wreck});
  drill.run(1);
  EXPECT_EQ(drill.patrol(guard).task(), PatrolTask::kInvestigating);
  EXPECT_FALSE(drill.squad.has_found(wreck));
  ASSERT_TRUE(drill.run_until([&] { return drill.squad.has_found(wreck); }, 20));
  EXPECT_TRUE(drill.said(guard, RadioLine::kWreckFound));

  drill.world.apply(Repair{wreck});
  drill.run(200);
  EXPECT_FALSE(drill.squad.has_found(wreck));
  EXPECT_TRUE(drill.squad.temper().searching);
  EXPECT_TRUE(drill.run_until([&] { return level.grass_depth_at(drill.place(guard)) > -3; }, 120));
}

TEST(Investigation, RepeatedAlarmsMakeThemBolderAndAtTheTopTheyAlwaysAre) {
  const auto nearest_in_each_of_three = [](Difficulty difficulty) {
    Drill drill(meadow(), difficulty);
    const VehicleId guard = drill.post({{-300, 0}, {400, 0}}, 5);
    std::vector<bool> drove_right_up;
    for (int alarm = 0; alarm < 3; ++alarm) {
      drill.run(12);
      const Vec2 place = drill.place(guard) + Vec2{68, 0};
      distract(drill, guard, place);
      double least = 1e9;
      drill.after_tick = [&] { least = std::min(least, length(drill.place(guard) - place)); };
      EXPECT_TRUE(is_over(drill));
      drill.after_tick = {};
      drove_right_up.push_back(least < 10);
    }
    return drove_right_up;
  };
  EXPECT_EQ(nearest_in_each_of_three(Difficulty::kEasy), (std::vector{false, false, false}));
  EXPECT_EQ(nearest_in_each_of_three(Difficulty::kNormal), (std::vector{false, false, true}));
  EXPECT_EQ(nearest_in_each_of_three(Difficulty::kBrutal), (std::vector{true, true, true}));
}

}  // namespace
}  // namespace switchback
