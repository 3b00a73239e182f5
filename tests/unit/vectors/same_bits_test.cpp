// A step's result does not depend on threads or instructions, and a steady one allocates nothing.
#include <gtest/gtest.h>

#include <cmath>
#include <memory>

#include "common/content/load.h"
#include "common/core/random.h"
#include "common/core/scalar.h"
#include "common/core/vectorized.h"
#include "common/platform/task_scheduler.h"
#include "proto/archive/state_hash.h"
#include "tests/support/allocations/allocations.h"
#include "tests/support/process/process.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

// Every shipped vehicle many times over, close enough to crash, with some on their roofs.
World crowd(int threads) {
  Level level = cell_level(257, 1);
  Random random(1);
  for (float& height : level.terrain.heights) height = static_cast<float>(random.between(0, 0.1));
  add_box(level.scenery, {{-60, 40, 0}, {60, 41, 2}});
  World world(std::make_shared<const Level>(std::move(level)));
  world.set_workers(std::make_shared<TaskScheduler>(threads));
  for (const std::string& name : shipped_vehicles()) world.add_model(load_vehicle(name));
  for (std::uint32_t i = 0; i < 144; ++i) {
    const VehicleId id{i + 1};
    const std::uint32_t row = i / 12;
    const Vec2 at{9.0 * (i % 12) - 50, 7.0 * row - 42};
    world.apply(Spawn{id,
                      static_cast<ModelId>(random.below(world.model_count())),
                      {at, random.between(-3, 3), 8}});
    if (i % 7 != 0) continue;
    VehicleState state = *world.find(id);
    state.body.orientation = from_roll_pitch_yaw(kPi, 0, 0);
    state.body.position.z += 2;
    world.put(state);
  }
  return world;
}

// Returns the number of events.
std::size_t drive(World& world, int ticks, std::vector<Event>* events = nullptr) {
  std::size_t count = 0;
  for (int i = 0; i < ticks; ++i) {
    for (const VehicleState& each : world.state().vehicles) {
      const double phase = 0.05 * static_cast<double>(world.tick()) + number_of(each.id);
      world.set_input(each.id, {.throttle = 0.8F, .steer = static_cast<float>(std::sin(phase))});
    }
    world.step();
    count += world.events().size();
    if (events != nullptr)
      events->insert(events->end(), world.events().begin(), world.events().end());
  }
  return count;
}

TEST(SameBits, AnyNumberOfThreadsGivesTheSameStatesAndEvents) {
  World alone = crowd(1);
  std::vector<Event> expected;
  ASSERT_GT(drive(alone, 150, &expected), 50U);
  for (const int threads : {2, 5}) {
    World shared = crowd(threads);
    std::vector<Event> events;
    drive(shared, 150, &events);
    EXPECT_EQ(state_hash(shared.state()), state_hash(alone.state())) << threads;
    EXPECT_TRUE(events == expected) << threads;
  }
}

TEST(SameBits, ARunOnAvx2ReplaysExactlyOnBaselineInstructions) {
  if (!kUsesAvx2) GTEST_SKIP() << "this processor has only the one path";
  const TemporaryDirectory folder;
  const ProcessResult recorded =
      run_to_end("switchback-server",
                 {"--bind", "127.0.0.1", "--port", "0", "--state-dir", folder.path(), "--ai", "24",
                  "--fast", "--seconds", "20", "--record", folder.path("run.sbrec")});
  ASSERT_EQ(recorded.status, 0) << recorded.errors;
  const ProcessResult verified =
      run_to_end("switchback-lab", {"replay", folder.path("run.sbrec"), "--verify"},
                 {{"SWITCHBACK_VECTORS", "baseline"}});
  EXPECT_EQ(verified.status, 0) << verified.output << verified.errors;
}

TEST(SteadyTick, AllocatesNothingOnceItsBuffersHaveGrown) {
  World world = crowd(1);
  const WorldState start = world.state();
  const std::uint64_t cold = allocation_count();
  // Bullet's tree of boxes takes a few rounds to reach its largest.
  for (int round = 0; round < 3; ++round) {
    drive(world, 100);
    world.restore(start);
  }
  const std::uint64_t warm = allocation_count();
  const std::size_t events = drive(world, 100);
  EXPECT_EQ(allocation_count(), warm);
  EXPECT_GT(warm, cold);
  EXPECT_GT(events, 20U);
}

}  // namespace
}  // namespace switchback
