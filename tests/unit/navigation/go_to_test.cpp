// Vehicles that are sent to points, with real physics.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/ai/atlas.h"
#include "common/ai/navigation/go_to.h"
#include "common/content/load.h"
#include "common/sim/spawn_search.h"
#include "tests/support/process/files.h"
#include "tests/support/rig/rig.h"
#include "tests/unit/navigation/test_levels.h"

namespace switchback {
namespace {

using testing::HasSubstr;

struct GoToScenario {
  GoToScenario(const std::string& vehicle, Level level, const Placement& start = {{-60, 0}})
      : rig(load_vehicle(vehicle), std::move(level), start),
        navigation(rig.world.level()),
        atlas(std::make_shared<const Atlas>(rig.world.level())) {}

  // Returns why it is not at rest at the goal with no reset, or nothing if it is.
  std::string go(Vec2 goal, const std::function<void()>& after_tick = {}) {
    GoTo order(navigation, Driver(1, atlas), {.at = goal});
    const VehicleState before = rig.state();
    const double deadline = rig.time() + 600;
    while (order.stage() < GoTo::Stage::kArrived) {
      const Input input = order.drive(rig.world, Rig::kId);
      rig.step(input);
      respawn_fallen_and_reset(rig.world);
      collisions += std::ranges::count(rig.world.events(), EventType::kCollision, &Event::type);
      if (after_tick) after_tick();
      if (input.reset != before.controls.reset || rig.state().respawns != before.respawns) {
        return "it was reset";
      }
      if (rig.time() > deadline) return "it ran out of time";
    }
    if (order.stage() == GoTo::Stage::kFailed) return order.failure();
    const VehicleSpec& spec = rig.world.spec(rig.state().model);
    const double within =
        std::max(3.0, spec.radius * (spec.domain == MovementDomain::kWater ? 2 : 1));
    if (length(rig.position().xy() - goal) > within + 0.05) return "it stopped elsewhere";
    return length(rig.body().velocity.xy()) < 1 ? "" : "it did not stop";
  }

  Rig rig;
  Navigation navigation;
  std::shared_ptr<const Atlas> atlas;
  std::ptrdiff_t collisions = 0;
};

// One after another, drawn evenly from all that the mesh joins to the first spawn point.
int goals_reached(const std::string& level, std::uint64_t seed, int count) {
  GoToScenario scenario("offroader", load_level(level));
  const Placement home = find_spawn(scenario.rig.world, scenario.rig.state().model);
  scenario.rig.world.apply(Respawn{Rig::kId, home});
  const Vec3 origin = scenario.rig.position();
  const ModelId model = scenario.rig.state().model;
  NavMesh& mesh = scenario.navigation.mesh_for(
      nav_agent_of(scenario.rig.world.params(model), scenario.rig.world.spec(model)).value());
  Random random(seed);
  int reached = 0;
  for (int i = 0; i < count; ++i) {
    const Vec2 goal = mesh.random_reachable_point(origin, 2 * kMaxLevelSize, random).value().xy();
    const std::string failure = scenario.go(goal);
    if (failure.empty()) {
      ++reached;
    } else {
      std::printf("goal %d at %.0f,%.0f: %s\n", i, goal.x, goal.y, failure.c_str());
      scenario.rig.world.apply(Respawn{Rig::kId, home});
    }
  }
  std::printf("%d of %d goals reached\n", reached, count);
  return reached;
}

TEST(GoTo, EveryLandVehicleFindsTheGateAndComesBack) {
  for (const char* name :
       {"sedan", "offroader", "arcade", "truck", "motorcycle", "tank", "hovercraft"}) {
    SCOPED_TRACE(name);
    GoToScenario scenario(name, walled_level(0, 12));
    EXPECT_EQ(scenario.go({60, 0}), "");
    EXPECT_EQ(scenario.go({-60, 20}), "");
    EXPECT_EQ(scenario.collisions, 0);
  }
}

TEST(GoTo, ACarThreadsASolidForest) {
  const Level forest = parse_level(
      "format = 1\n[terrain]\nsize_m = [300, 300]\nsurface = 'grass'\n[[spawn]]\nat_m = [-120, 0]\n"
      "[vegetation]\nsolid = true\nforest = 1\nmargin_m = 1\n",
      "forest.toml");
  for (const char* name : {"sedan", "offroader"}) {
    SCOPED_TRACE(name);
    GoToScenario scenario(name, forest, {{-120, 0}});
    EXPECT_EQ(scenario.go({100, 80}), "");
    EXPECT_EQ(scenario.go({0, -100}), "");
  }
}

TEST(GoTo, BoatsRoundTheSpit) {
  for (const char* name : {"boat", "barge"}) {
    SCOPED_TRACE(name);
    GoToScenario scenario(name, river_level(), {{-10, -60}, kPi / 2});
    EXPECT_EQ(scenario.go({-10, 60}), "");
  }
}

TEST(GoTo, AHovercraftCrossesTheRiver) {
  EXPECT_EQ(GoToScenario("hovercraft", river_level(), {{-60, 40}}).go({60, 40}), "");
}

TEST(GoTo, AHelicopterFliesOverAWallAndLands) {
  Level level = field_level();
  add_box(level.scenery, {{-0.5, -100, 0}, {0.5, 100, 30}});
  GoToScenario scenario("helicopter", level);
  const double standing = scenario.rig.position().z;
  EXPECT_EQ(scenario.go({60, 0}), "");
  EXPECT_EQ(scenario.collisions, 0);
  EXPECT_NEAR(scenario.rig.position().z, standing, 0.5);
}

TEST(GoTo, AHelicopterHoversWhereItWouldTumble) {
  GoToScenario scenario("helicopter",
                        field_level([](Vec2 at) { return std::max(at.x - 30, 0.0); }));
  EXPECT_EQ(scenario.go({60, 0}), "");
  scenario.rig.run(10, {.brake = 1});
  EXPECT_LT(length(scenario.rig.position().xy() - Vec2{60, 0}), 3);
  EXPECT_GT(scenario.rig.position().z, 33);
  EXPECT_EQ(scenario.collisions, 0);
}

TEST(GoTo, KeepsToAWindingCausewayFiveMetersWide) {
  Level level = field_level();
  for (const Box& deck : {Box{{-70, -2.5, 0}, {0, 2.5, 3}}, Box{{-2.5, -2.5, 0}, {2.5, 42.5, 3}},
                          Box{{0, 37.5, 0}, {70, 42.5, 3}}}) {
    add_box(level.scenery, deck);
  }
  for (const char* name : {"sedan", "offroader", "arcade"}) {
    SCOPED_TRACE(name);
    GoToScenario scenario(name, level);
    EXPECT_EQ(scenario.go({60, 40}), "");
    EXPECT_GT(scenario.rig.position().z, 3);
    EXPECT_EQ(scenario.collisions, 0);
  }
}

TEST(GoTo, DrivesAroundParkedVehicles) {
  GoToScenario scenario("offroader", field_level());
  for (const double y : {-4, 0, 4}) scenario.rig.add(load_vehicle("truck"), {{0, y}});
  EXPECT_EQ(scenario.go({60, 0}), "");
  EXPECT_EQ(scenario.collisions, 0);
}

TEST(GoTo, PlansAgainWhenItsGateIsBlocked) {
  GoToScenario scenario("offroader", walled_level(5, 12));
  const VehicleId tank = scenario.rig.add(load_vehicle("tank"), {{80, -80}});
  bool blocked = false;
  const auto block_the_gate = [&] {
    if (scenario.rig.position().x < -40 || std::exchange(blocked, true)) return;
    scenario.rig.world.apply(Respawn{tank, {{0, 0}}});
    scenario.rig.world.set_input(tank, {.brake = 1});
  };
  EXPECT_EQ(scenario.go({60, 0}, block_the_gate), "");
  EXPECT_LT(length(scenario.rig.position(tank).xy()), 1);
}

TEST(GoTo, PlansAgainWhenItIsThrownOffItsWay) {
  GoToScenario scenario("offroader", walled_level(0, 12));
  bool thrown = false;
  const auto throw_back = [&] {
    if (scenario.rig.position().x < 20 || std::exchange(thrown, true)) return;
    scenario.rig.edit([](VehicleState& state) { state.body.position -= Vec3{70, 60, 0}; });
  };
  EXPECT_EQ(scenario.go({60, 0}, throw_back), "");
  EXPECT_TRUE(thrown);
}

TEST(GoTo, SaysWhyItCannotGoAndStaysPut) {
  GoToScenario scenario("sedan", river_level());
  EXPECT_THAT(scenario.go({60, 0}), HasSubstr("too deep"));
  EXPECT_THAT(scenario.go({0, 50}), HasSubstr("no ground that it can drive on"));
  EXPECT_THAT(scenario.go({500, 0}), HasSubstr("outside the level"));
  EXPECT_LT(length(scenario.rig.position().xy() - Vec2{-60, 0}), 0.1);
  for (const char* name : {"trailer", "turret", "crate"}) {
    EXPECT_THAT(GoToScenario(name, field_level()).go({}), HasSubstr("cannot move by itself"));
  }
}

TEST(GoTo, TheOffroaderReachesGoalsInTheValley) { EXPECT_EQ(goals_reached("valley", 1, 8), 8); }

TEST(DeepGoTo, TheOffroaderReaches98Of100GoalsInTheValley) {
  for (const std::uint64_t seed : {1, 2, 3}) EXPECT_GE(goals_reached("valley", seed, 100), 98);
}

TEST(DeepGoTo, TheOffroaderReachesGoalsOnRealTerrain) {
  const auto level = shared_path("reference/real-terrain.toml");
  if (!level) GTEST_SKIP() << "../shared is absent";
  EXPECT_GE(goals_reached(*level, 1, 100), 98);
}

}  // namespace
}  // namespace switchback
