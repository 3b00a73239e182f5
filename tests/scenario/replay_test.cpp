// A restored state replays to the same bits, whatever the world did before.
#include <gtest/gtest.h>

#include <cmath>

#include "common/content/load.h"
#include "common/core/random.h"
#include "common/core/scalar.h"
#include "tests/scenario/random_vehicle.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

int drive_at_random(World& world, std::uint64_t seed, int ticks) {
  Random random(seed);
  int touching = 0;
  for (int tick = 0; tick < ticks; ++tick) {
    for (const VehicleState& vehicle : world.state().vehicles) {
      if (random.chance(0.1)) world.set_input(vehicle.id, random_input(random));
      touching += vehicle.chassis_touching ? 1 : 0;
    }
    world.step();
  }
  return touching;
}

// Returns how many times a chassis was touching something during the replay.
int expect_exact_replay(Rig& rig) {
  World other(std::make_shared<const Level>(rig.world.level()));
  for (std::size_t i = 0; i < rig.world.model_count(); ++i) {
    other.add_model(rig.world.params(static_cast<ModelId>(i)));
    other.apply(Spawn{static_cast<VehicleId>(90 + i), static_cast<ModelId>(i), {}});
  }
  drive_at_random(other, 99, 20);  // a history of its own

  int touching = 0;
  for (std::uint64_t round = 0; round < 5; ++round) {
    other.restore(rig.world.state());
    touching += drive_at_random(rig.world, round, 60);
    drive_at_random(other, round, 60);
    EXPECT_TRUE(other.state() == rig.world.state()) << "round " << round;
  }
  return touching;
}

TEST(ExactReplay, ReplaysAlone) {
  for (const char* name : {"sedan", "offroader", "arcade", "truck"}) {
    Rig rig(load_vehicle(name), rolling_hills(3), {.speed = 15});
    expect_exact_replay(rig);
  }
}

TEST(ExactReplay, ReplaysOnTheRoof) {
  Rig rig(reference_car(), rolling_hills(4), {.speed = 8});
  rig.hold(1, from_roll_pitch_yaw(3, 0.1, 0));
  EXPECT_GT(expect_exact_replay(rig), 100);
}

TEST(ExactReplay, ReplaysSixInContact) {
  Rig rig(reference_car(), rolling_hills(5));
  for (int i = 0; i < 5; ++i) {
    const double bearing = 2 * kPi * i / 5;
    rig.add(reference_car(), {Vec2{std::cos(bearing), std::sin(bearing)} * -6.5, bearing, 12});
  }
  EXPECT_GT(expect_exact_replay(rig), 60);
}

TEST(ExactReplay, ReplaysEveryFeatureAmongSolids) {
  Level level = load_level("proving-ground");
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const Vec2 at = level.scenery.vertices[random.below(level.scenery.vertices.size())].xy();
    Rig rig(random_vehicle(random, true), level, {at - Vec2{8, 0}, 0, 8});
    rig.add(random_vehicle(random, true), {at + Vec2{8, 0}, kPi, 8});
    expect_exact_replay(rig);
  }
}

TEST(ExactReplay, AVehicleStepsTheSameWithoutDistantOnes) {
  Rig alone(reference_car(), rolling_hills(6), {.speed = 5});
  Rig among(reference_car(), rolling_hills(6), {.speed = 5});
  among.add(reference_car(), {{-6, 30}, 0, 15});
  among.add(reference_car(), {{6, 30.5}, kPi, 15});
  for (Rig* rig : {&alone, &among}) {
    rig->hold(1, from_roll_pitch_yaw(2, 0, 0));
    rig->run(3);
  }
  EXPECT_TRUE(alone.state() == among.state());
}

}  // namespace
}  // namespace switchback
