// What planning may take of a tick, counted in effort, and that a tick never waits for the disk.
#include <gtest/gtest.h>

#include <filesystem>
#include <future>
#include <thread>

#include "common/ai/navigation/navigation.h"
#include "common/content/load.h"
#include "common/vehicle/vehicle_model.h"
#include "tests/support/process/files.h"
#include "tests/unit/navigation/test_levels.h"

namespace switchback {
namespace {

constexpr std::int64_t kTickEffort = PlanningBudget::kMaxEffortOfTick;

NavAgent offroader_agent() {
  const VehicleParams params = load_vehicle("offroader");
  return nav_agent_of(params, VehicleModel(params).spec()).value();
}

TEST(PlanningBudget, ALargeJobRunsOnAnotherThreadAndEndsInTheTickThatPaysForIt) {
  PlanningBudget budget;
  budget.begin_tick(10, 60);
  std::thread::id worker;
  bool finished = false;
  budget.run(
      3 * kTickEffort + 1, [&] { worker = std::this_thread::get_id(); }, [&] { finished = true; });
  for (const Tick tick : {10, 11, 12}) budget.begin_tick(tick, 60);
  EXPECT_FALSE(finished);
  budget.begin_tick(13, 60);
  EXPECT_TRUE(finished);
  EXPECT_NE(worker, std::this_thread::get_id());
  EXPECT_EQ(budget.foreground_effort(), 0);
  budget.begin_tick(1000, 20);
  EXPECT_EQ(budget.left(), kTickEffort) << "neither idle ticks nor slow ones give more";
}

struct SpreadSearch {
  std::vector<Vec3> points;
  Tick ticks = 0;
};

SpreadSearch spread_search(const Level& level, const std::optional<std::string>& folder) {
  World world(std::make_shared<const Level>(level));
  Navigation navigation(world.compiled_level(), folder);
  PathSearch search(navigation.mesh_for(offroader_agent()), {.from = {-60, 0, 0}, .to = {60, 0}});
  for (;; world.step()) {
    const std::int64_t before = navigation.budget().foreground_effort();
    const std::optional<Path> path = navigation.advance(search, world);
    constexpr int kLastStep = 24;  // which may overdraw it
    EXPECT_LE(navigation.budget().foreground_effort() - before, kTickEffort + kLastStep);
    if (path) return {path->points, world.tick()};
  }
}

TEST(PlanningBudget, ASearchKeepsToItAndEndsInTheSameTickWhateverTheDiskHolds) {
  const Level level = walled_level(0, 12);
  const TemporaryDirectory folder;
  const SpreadSearch uncached = spread_search(level, std::nullopt);
  EXPECT_GT(uncached.points.size(), 2);
  EXPECT_GT(uncached.ticks, 5);
  for (int run = 0; run < 2; ++run) {
    const SpreadSearch cached = spread_search(level, folder.path());
    EXPECT_EQ(cached.points, uncached.points);
    EXPECT_EQ(cached.ticks, uncached.ticks);
  }
}

TEST(PlanningBudget, TilesThatAQueryLacksAreBuiltOverTheNextTicks) {
  World world(std::make_shared<const Level>(plane_level()));
  Navigation navigation(world.compiled_level());
  NavMesh& mesh = navigation.mesh_for(offroader_agent());
  navigation.begin_tick(world);
  EXPECT_FALSE(mesh.is_clear({-200, 0, 0}, {200, 0}));
  EXPECT_LE(navigation.budget().foreground_effort(), kTickEffort);
  for (int tick = 0; tick < 60; ++tick) {
    world.step();
    navigation.begin_tick(world);
  }
  const int built = mesh.statistics().tiles_built;
  EXPECT_TRUE(mesh.is_clear({-200, 0, 0}, {200, 0}));
  EXPECT_EQ(mesh.statistics().tiles_built, built);
}

TEST(TileStore, ADiskThatIsStuckHoldsUpNoCaller) {
  const TemporaryDirectory folder;
  WorkQueue disk(3);
  std::promise<void> unstuck;
  disk.post([stuck = unstuck.get_future().share()] { stuck.wait(); });
  TileStore store(folder.path(), {}, {}, disk);
  EXPECT_EQ(store.take({1, 2}, false), std::nullopt);
  store.save({1, 2}, Bytes{7});
  store.save({3, 4}, Bytes{8});
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  unstuck.set_value();
  disk.wait_until_empty();
  TileStore later(folder.path(), {}, {}, disk);
  EXPECT_EQ(later.take({1, 2}, true), Bytes{7});
  EXPECT_EQ(later.take({3, 4}, true), std::nullopt) << "the queue was full";
}

}  // namespace
}  // namespace switchback
