// Worlds share their compiled level and models, and a thread's scratch memory, and nothing else.
#include <gtest/gtest.h>

#include <memory>
#include <thread>
#include <vector>

#include "common/content/load.h"
#include "common/platform/task_scheduler.h"
#include "common/sim/step_trace.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

constexpr int kSharedTicks = 60;

// Two rows that drive into each other, with arms, guns and damage among them.
World colliding_rows(std::uint32_t count) {
  Level level = plane_level();
  level.movers.push_back({.spin = 0.5});
  add_box(level.movers[0].mesh, Box::around({}, {6, 6, 0.05}));
  World world(std::make_shared<Level>(std::move(level)));
  for (const char* name : {"crane", "banger", "tank"}) world.add_model(load_vehicle(name));
  for (std::uint32_t i = 0; i < count; ++i) {
    const double side = i % 2 == 0 ? 1 : -1;
    const std::uint32_t row = i / 2;
    world.apply(Spawn{
        VehicleId{i + 1}, static_cast<ModelId>(i % 3), {{-9 * side, 8.0 * row}, 0, 15 * side}});
  }
  return world;
}

World copy_of(const World& world) {
  World copy = world.empty_copy();
  copy.restore(world.state());
  return copy;
}

WorldState stepped_alone(World world) {
  for (int tick = 0; tick < kSharedTicks; ++tick) world.step();
  return world.state();
}

TEST(SharedWorld, UsesTheSameLevelAndModelsAndOutlivesTheFirst) {
  auto first = std::make_unique<World>(colliding_rows(4));
  World second = copy_of(*first);
  EXPECT_EQ(second.compiled_level(), first->compiled_level());
  EXPECT_EQ(&second.params(ModelId{2}), &first->params(ModelId{2}));
  EXPECT_TRUE(first->empty_copy().state().vehicles.empty());
  first->add_model(load_vehicle("sedan"));
  EXPECT_EQ(second.model_count(), 3);
  first.reset();
  EXPECT_TRUE(stepped_alone(std::move(second)) == stepped_alone(colliding_rows(4)));
}

TEST(SharedWorld, IsNotDisturbedByAnotherAtADifferentTickOnItsThread) {
  World other = colliding_rows(8);
  WorldState start = other.state();
  start.vehicles.resize(2);
  World world = other.empty_copy();
  world.restore(start);
  for (int tick = 0; tick < kSharedTicks; ++tick) {
    other.step();
    other.step();
    world.step();
  }
  EXPECT_TRUE(world.state() == stepped_alone(colliding_rows(2)));
}

TEST(SharedWorld, StepsOnManyThreadsAtOnce) {
  const World first = colliding_rows(6);
  std::vector<WorldState> results(3);
  std::vector<std::thread> threads;
  for (WorldState& result : results) {
    threads.emplace_back([&] { result = stepped_alone(copy_of(first)); });
  }
  for (std::thread& thread : threads) thread.join();
  for (const WorldState& result : results) EXPECT_TRUE(result == stepped_alone(copy_of(first)));
}

// As a job system does that runs other jobs while it waits.
TEST(SharedWorld, RunsOnACallersTasksEvenIfTheyStepAnotherWorldMeanwhile) {
  World world = colliding_rows(40);
  const WorldState expected = stepped_alone(copy_of(world));
  World other = colliding_rows(2);
  world.set_workers(
      std::make_shared<TaskScheduler>(2, [&](std::size_t count, Task task, const void* context) {
        for (std::size_t i = count; i > 0; --i) task(context, i - 1, i, 0);
        other.step();
      }));
  EXPECT_TRUE(stepped_alone(std::move(world)) == expected);
  EXPECT_GE(other.tick(), kSharedTicks);
}

TEST(StepTrace, HasTheContactsOfACrashAndChangesNoBit) {
  World world = colliding_rows(6);
  const WorldState expected = stepped_alone(copy_of(world));
  StepTrace trace;
  std::size_t forces = 0;
  for (int tick = 0; tick < kSharedTicks; ++tick) {
    world.step(&trace);
    ASSERT_EQ(trace.vehicles.size(), 6);
    forces += trace.vehicles.back().contact_forces.size();
  }
  EXPECT_GT(forces, 0);
  EXPECT_TRUE(world.state() == expected);
}

}  // namespace
}  // namespace switchback
