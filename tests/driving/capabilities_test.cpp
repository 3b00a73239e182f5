// What the kinds of vehicle publish, against what their files and physics say.
#include <gtest/gtest.h>

#include <string>
#include <tuple>

#include "common/content/load.h"
#include "common/vehicle/vehicle_model.h"
#include "tests/driving/driving_scenario.h"

namespace switchback::driving_test {
namespace {

TEST(Capabilities, EachKindSaysHowItMovesAndWhatItRollsOn) {
  using enum Locomotion;
  for (const auto& [name, locomotion, rolls, blows] :
       {std::tuple{"sedan", kSteeredWheels, true, false},
        {"motorcycle", kLeaningWheels, true, false},
        {"tank", kSkidSteer, true, false},
        {"trailer", kNone, true, false},
        {"hovercraft", kFans, false, true},
        {"helicopter", kRotor, false, true},
        {"boat", kPropeller, false, false},
        {"turret", kNone, false, false},
        {"crate", kNone, false, false}}) {
    const VehicleSpec spec = VehicleModel(load_vehicle(name)).spec();
    EXPECT_EQ(spec.locomotion, locomotion) << name;
    EXPECT_EQ(spec.wheels.has_value(), rolls) << name;
    EXPECT_EQ(spec.downwash.has_value(), blows) << name;
    EXPECT_EQ(spec.is_prop, name == std::string("crate")) << name;
    EXPECT_EQ(spec.max_engine_rpm > 0, spec.steers_wheels()) << name;
  }
}

// Snapshots and recordings number the states.
TEST(Capabilities, StatesKeepTheirNumbersAndAKindMayShareOne) {
  for (const auto& [name, number] : {std::tuple{"sedan", 0U},
                                     {"motorcycle", 0U},
                                     {"tank", 1U},
                                     {"hovercraft", 2U},
                                     {"helicopter", 3U},
                                     {"boat", 4U},
                                     {"trailer", 5U},
                                     {"turret", 6U},
                                     {"crate", 6U}}) {
    EXPECT_EQ(VehicleModel(load_vehicle(name)).state_at(0).index(), number) << name;
  }
}

TEST(Capabilities, ATiresGripLimitIsItsLoadTimesItsGripAndTheSurfacesFriction) {
  VehicleParams params = load_vehicle("sedan");
  auto& wheeled = std::get<WheeledParams>(params.kind);
  for (AxleParams& axle : wheeled.axles) axle.left = axle.right = {};  // no factors on their grip
  TireParams& tire = wheeled.tire;
  tire.load_sensitivity = 0;
  DrivingScenario scenario(plain(0.5));
  const VehicleId car = scenario.park(params, {.speed = 5});
  scenario.run(1);
  const Telemetry telemetry = scenario.world.inspect(*scenario.world.find(car));
  ASSERT_EQ(telemetry.wheels.size(), 4U);
  for (const WheelTelemetry& wheel : telemetry.wheels) {
    EXPECT_NEAR(wheel.grip_limit.x, 0.5 * tire.longitudinal.extremum_grip * wheel.load, 1);
    EXPECT_NEAR(wheel.grip_limit.y, 0.5 * tire.lateral.extremum_grip * wheel.load, 1);
  }
}

TEST(Capabilities, TheBuoyancyOfABoatAtRestIsItsWeight) {
  Level level = plain();
  level.waters.push_back({.size = {400, 400}, .height = 5});
  DrivingScenario scenario(level);
  const VehicleParams params = load_vehicle("boat");
  const VehicleId boat = scenario.park(params, {});
  scenario.run(15);
  Vec3 lift;
  const Telemetry telemetry = scenario.world.inspect(*scenario.world.find(boat));
  for (const AppliedForce& each : telemetry.buoyancy) lift += each.force;
  const double weight = params.body.mass_kg * kGravity;
  EXPECT_LT(distance(lift, kUp * weight), 0.01 * weight);
}

}  // namespace
}  // namespace switchback::driving_test
