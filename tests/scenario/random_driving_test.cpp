// Properties that hold for any valid vehicle under any input.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "common/core/scalar.h"
#include "proto/archive/bit_archive.h"
#include "tests/scenario/random_vehicle.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

int random_rate(Random& random) { return std::array{30, 60, 60, 120}[random.below(4)]; }

void toss(Rig& rig, Random& random) {
  const double pitch = random.between(-0.5, 0.5);
  const double roll = random.between(-3, 3);
  rig.hold(random.between(0.3, 1) * rig.world.spec({}).radius + 0.5 * rig.world.spec({}).radius,
           from_roll_pitch_yaw(roll, pitch, 0));
  rig.edit([&](VehicleState& vehicle) {
    vehicle.body.angular_velocity = {random.between(-3, 3), random.between(-3, 3),
                                     random.between(-3, 3)};
  });
}

// Decoding checks that each number is finite and within its range.
TEST(RandomDriving, EveryStateIsFiniteAndInRange) {
  const Level hills = rolling_hills(1);
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const int rate = random_rate(random);
    const Placement start{{}, random.between(-3, 3), random.between(0, 25)};
    Rig rig(random_vehicle(random, true), hills, start, rate);
    if (random.chance(0.3)) toss(rig, random);
    while (rig.time() < 8) {
      const Input input = random_input(random);
      rig.run(random.between(0.04, 0.8), input);
      ASSERT_TRUE(decode<VehicleState>(encode(rig.state()))) << "seed " << seed;
      ASSERT_TRUE(rig.world.fits(rig.state())) << "seed " << seed;
      const Vec3 at = rig.position();
      if (!hills.terrain.covers(at.xy())) break;
      ASSERT_GT(at.z, hills.terrain.height_at(at.xy()) - 0.3) << "seed " << seed;
    }
  }
}

bool rides_on_its_springs(const Rig& rig) {
  return rig.up().z > 0.7 && std::ranges::none_of(rig.telemetry().wheels, [](const auto& wheel) {
           return wheel.compression == wheel.travel;
         });
}

// Energy is given as the height that it would lift the vehicle by. It may never pass its start, and
// while the vehicle rides on its springs it may not rise at all, within an allowance for what the
// sum leaves out: the tread's stretch and the lean of a wide tire. Past a hard stop, or on its
// side, a vehicle gives back energy that the sum never saw it store.
TEST(RandomDriving, NoEnergyAppearsWithoutDriveTorque) {
  const std::array levels{plane_level(), plane_level(0.5, 10), rolling_hills(2)};
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const VehicleParams vehicle = random_vehicle(random, false);
    const int rate = random_rate(random);
    Rig rig(vehicle, levels[seed % 3], {{}, random.between(-3, 3), random.between(0, 20)}, rate);
    if (random.chance(0.3)) toss(rig, random);
    const auto head = [&] { return rig.energy() / (vehicle.body.mass_kg * kGravity); };
    const double start = head();
    double highest = start;
    double lowest = start;
    double rise = 0;
    while (rig.time() < 6) {
      Input input = random_input(random);
      input.throttle = 0;
      rig.run(random.between(0.04, 0.8), input, [&] {
        const double now = head();
        highest = std::max(highest, now);
        lowest = rides_on_its_springs(rig) ? std::min(lowest, now) : Box::kFar;
        rise = std::max(rise, now - lowest);
      });
    }
    EXPECT_LT(highest - start, 0.001 * vehicle.body.size_m.x) << "seed " << seed;
    EXPECT_LT(rise, 0.004 * vehicle.body.size_m.x) << "seed " << seed;
  }
}

}  // namespace
}  // namespace switchback
