// What patrols see, and what they do about it.
#include <gtest/gtest.h>

#include "tests/modes/salvage/tactics_rig.h"

namespace switchback {
namespace {

constexpr Vec2 kFarAway{-400, -400};

// The player shows itself until a patrol is distracted, and then is gone.
void distract(TacticsRig& rig, VehicleId patrol, Vec2 at) {
  rig.put_player(at);
  ASSERT_TRUE(rig.run_until([&] { return rig.patrol(patrol).task() != PatrolTask::kRounds; }, 8));
  rig.put_player(kFarAway);
}

bool is_over(TacticsRig& rig) {
  return rig.run_until(
      [&] {
        return std::ranges::count(rig.squad.patrols(), PatrolTask::kRounds, &Patrol::task) ==
               std::ssize(rig.squad.patrols());
      },
      130);
}

TEST(Perception, GoesByRangeAngleAndLineOfSight) {
  Level level = meadow();
  add_box(level.scenery, {{20, -30, 0}, {21, -8, 5}});
  TacticsRig rig(level);
  const VehicleId guard = rig.spawn("guard", {});
  const auto seen = [&](Vec2 at) {
    rig.put_player(at);
    return visibility(rig.world, *rig.world.find(guard), {70, radians(55)},
                      *rig.world.find(rig.player));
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
    TacticsRig rig(level);
    const VehicleId guard = rig.post({{0, 0}, {300, 0}});
    rig.put_player({45, -5});
    rig.drive_player({45, 5}, speed);
    return rig.patrol(guard).suspicion().alertness() != Alertness::kCalm;
  };
  EXPECT_TRUE(is_noticed(false, 3));
  EXPECT_FALSE(is_noticed(true, 3));
  EXPECT_TRUE(is_noticed(true, 6));
}

TEST(Perception, RisesThroughEachLevelAndEndsInAnAttack) {
  TacticsRig rig;
  const VehicleId guard = rig.post({{0, 0}, {300, 0}});
  rig.put_player({50, 0});
  std::vector<Alertness> levels{Alertness::kCalm};
  int hits = 0;
  rig.after_tick = [&] {
    const Alertness level = rig.patrol(guard).suspicion().alertness();
    if (level != levels.back()) levels.push_back(level);
    hits += static_cast<int>(std::ranges::count(rig.world.hits(), HitType::kShot, &HitEvent::type));
  };
  rig.run(10);
  EXPECT_EQ(levels, (std::vector{Alertness::kCalm, Alertness::kNoticing, Alertness::kDistracted,
                                 Alertness::kAware}));
  EXPECT_TRUE(rig.said(guard, RadioLine::kContact));
  EXPECT_GT(hits, 5);
  rig.put_player(kFarAway);
  ASSERT_TRUE(is_over(rig));
  rig.run(5);
  EXPECT_TRUE(rig.said(guard, RadioLine::kLostThem));
  EXPECT_EQ(levels.back(), Alertness::kCalm);
}

TEST(Perception, APatrolThatIsHitFromBehindTurnsToLook) {
  TacticsRig rig;
  const VehicleId guard = rig.post({{0, 0}, {300, 0}});
  rig.put_player({-40, 0});
  rig.run(2);
  EXPECT_EQ(rig.patrol(guard).suspicion().value(), 0);
  rig.world.apply(AddDamage{guard, 500});
  EXPECT_TRUE(
      rig.run_until([&] { return rig.patrol(guard).task() == PatrolTask::kAttacking; }, 30));
}

TEST(Investigation, TheFinderGoesIfItIsCloserAndCallsTheNearestToWatch) {
  TacticsRig rig;
  const VehicleId finder = rig.post({{0, 0}, {300, 0}});
  const VehicleId far = rig.post({{0, 200}, {-300, 200}});
  const VehicleId near = rig.post({{0, 70}, {-300, 70}});
  distract(rig, finder, {60, 0});
  EXPECT_EQ(rig.patrol(finder).task(), PatrolTask::kInvestigating);
  EXPECT_EQ(rig.patrol(near).task(), PatrolTask::kWatching);
  EXPECT_EQ(rig.patrol(far).task(), PatrolTask::kRounds);

  std::map<VehicleId, double> closest{{finder, 1e9}, {near, 1e9}};
  std::map<VehicleId, double> last_busy;
  rig.after_tick = [&] {
    for (auto& [id, least] : closest) {
      least = std::min(least, length(rig.place(id) - Vec2{60, 0}));
      if (rig.patrol(id).task() != PatrolTask::kRounds) last_busy[id] = rig.time();
    }
  };
  ASSERT_TRUE(is_over(rig));
  EXPECT_LT(closest[finder], 21);
  EXPECT_GT(closest[near], 30);
  EXPECT_GT(last_busy[near], last_busy[finder] + 2);
  EXPECT_GT(rig.said(near, RadioLine::kCoveringYou).value(),
            rig.said(finder, RadioLine::kIWillCheck).value() + 1);
  EXPECT_TRUE(rig.said(finder, RadioLine::kAllClear));
  EXPECT_FALSE(rig.squad.state().searching);
}

TEST(Investigation, TheOtherGoesIfItIsCloserAndSetsOffFirst) {
  TacticsRig rig;
  const VehicleId finder = rig.post({{0, 0}, {300, 0}});
  const VehicleId other = rig.post({{60, 25}, {60, 300}});
  distract(rig, finder, {65, 0});
  EXPECT_EQ(rig.patrol(finder).task(), PatrolTask::kWatching);
  EXPECT_EQ(rig.patrol(other).task(), PatrolTask::kInvestigating);
  rig.run(2);
  EXPECT_TRUE(rig.said(finder, RadioLine::kGoCheck) && rig.said(other, RadioLine::kOnMyWay));
  EXPECT_LT(rig.speed(finder) + rig.speed(other), 0.2);
  ASSERT_TRUE(rig.run_until([&] { return rig.speed(other) > 0.3; }, 3));
  EXPECT_LT(rig.speed(finder), 0.1);
  EXPECT_TRUE(rig.run_until([&] { return rig.speed(finder) > 0.3; }, 4));
}

TEST(Investigation, AWreckStartsASearchForGoodThatLooksIntoTheGrass) {
  Level level = meadow();
  level.tall_grass = {{{150, 45}, 12}};
  TacticsRig rig(level);
  const VehicleId guard = rig.post({{0, 0}, {150, 0}}, 6);
  const VehicleId wreck = rig.spawn("guard", {60, -25});
  rig.world.apply(Wreck{wreck});
  rig.run(1);
  EXPECT_EQ(rig.patrol(guard).task(), PatrolTask::kInvestigating);
  EXPECT_FALSE(rig.squad.has_found(wreck));
  ASSERT_TRUE(rig.run_until([&] { return rig.squad.has_found(wreck); }, 20));
  EXPECT_TRUE(rig.said(guard, RadioLine::kWreckFound));

  rig.world.apply(Repair{wreck});
  rig.run(200);
  EXPECT_FALSE(rig.squad.has_found(wreck));
  EXPECT_TRUE(rig.squad.state().searching);
  EXPECT_TRUE(rig.run_until([&] { return level.grass_depth_at(rig.place(guard)) > -3; }, 120));
}

TEST(Investigation, RepeatedAlarmsMakeThemBolderAndAtTheTopTheyAlwaysAre) {
  const auto nearest_in_each_of_three = [](Difficulty difficulty) {
    TacticsRig rig(meadow(), difficulty);
    const VehicleId guard = rig.post({{-300, 0}, {400, 0}}, 5);
    std::vector<bool> drove_right_up;
    for (int alarm = 0; alarm < 3; ++alarm) {
      rig.run(12);
      const Vec2 place = rig.place(guard) + Vec2{68, 0};
      distract(rig, guard, place);
      double least = 1e9;
      rig.after_tick = [&] { least = std::min(least, length(rig.place(guard) - place)); };
      EXPECT_TRUE(is_over(rig));
      rig.after_tick = {};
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
