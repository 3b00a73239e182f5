// Regeneration, the torque converter and the driving aids.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "tests/scenario/plain_car.h"

namespace switchback {
namespace {

TEST(Regeneration, SlowsACoastingCarAndLeavesThePedalItsFeel) {
  PlainCar car;
  const auto lost = [&](const Input& input) {
    Rig rig(car.build(), plane_level(), {{}, 0, 20});
    rig.run(1, input);
    return 20 - rig.speed();
  };
  const double by_brakes = lost({.brake = 0.2F});
  car.power += "regen_torque_nm = 500\ncoast_regen_share = 0.5";
  EXPECT_NEAR(lost({}), 250 / PlainCar::kRadius / PlainCar::kMass, 0.03);
  EXPECT_NEAR(lost({.brake = 0.2F}), by_brakes, 0.05);
}

TEST(TorqueConverter, StallsAtItsSpeedAndMultipliesTheTorque) {
  const PlainCar car{.power = R"([engine]
max_rpm = 6000
torque_rpm_nm = [[0, 100], [6000, 100]]
[gearbox]
ratios = [5, 4, 3]
torque_converter = { stall_rpm = 2400, stall_torque_ratio = 2 })"};
  Rig rig(car.build());
  rig.run(3, {.throttle = 1, .brake = 1});
  const Telemetry stalled = rig.telemetry();
  EXPECT_NEAR(stalled.engine_rpm, 2400, 50);
  EXPECT_NEAR(stalled.wheels[2].motor_torque + stalled.wheels[3].motor_torque, 100 * 2 * 5, 30);
  rig.run(60, {.throttle = 1});
  EXPECT_EQ(rig.telemetry().gear, 3);
}

TEST(StabilityControl, KeepsALooseCarFromSpinningUnlessItIsTurnedOff) {
  PlainCar car{.rear = "tire.lateral = { extremum_grip = 0.85, asymptote_grip = 0.7 }"};
  car.power += "[drivetrain]\nstability_control = true";
  const auto sideslip_deg = [&](bool off) {
    Rig rig(car.build(), plane_level(), {{}, 0, 25});
    double most = 0;
    rig.run(3, {.steer = 0.15F, .aids_off = {.stability_control = off}}, [&] {
      const Vec3 own = rig.body().frame().axes.to_local(rig.body().velocity);
      most = std::max(most, std::abs(degrees(std::atan2(own.y, own.x))));
    });
    return most;
  };
  EXPECT_GT(sideslip_deg(true), 45);
  EXPECT_LT(sideslip_deg(false), 12);
}

TEST(Aids, EachCanBeTurnedOff) {
  const auto after = [](double speed, const Input& input) {
    Rig rig(load_vehicle("sedan"), plane_level(0.3), {{}, 0, speed});
    rig.run(1, input);
    return rig.telemetry().wheels;
  };
  EXPECT_LT(after(40, {.steer = 1})[0].steer_angle, radians(7));
  EXPECT_GT(after(40, {.steer = 1, .aids_off = {.steering = true}})[0].steer_angle, radians(25));
  EXPECT_GT(after(20, {.brake = 1})[0].slip_ratio, -0.3);
  EXPECT_NEAR(after(20, {.brake = 1, .aids_off = {.abs = true}})[0].slip_ratio, -1, 1e-3);
  EXPECT_LT(after(3, {.throttle = 1})[3].slip_ratio, 0.3);
  EXPECT_GT(after(3, {.throttle = 1, .aids_off = {.traction_control = true}})[3].slip_ratio, 0.5);
}

TEST(ShippedVehicles, ReverseAtABelievableSpeed) {
  for (const auto& [name, most] : {std::pair{"tank", 4.0}, {"motorcycle", 1.5}}) {
    Rig rig(load_vehicle(name));
    rig.run(15, {.throttle = -1});
    EXPECT_NEAR(rig.speed(), 0.9 * most, 0.1 * most) << name;
  }
}

TEST(ShippedVehicles, AnUntouchedCraneStaysOnASlope) {
  Rig rig(load_vehicle("crane"), plane_with("", "slope_deg = 8"));
  rig.run(20);
  EXPECT_LT(std::abs(rig.position().x), 0.3);
}

TEST(ShippedVehicles, AFlipLiftsATruckNoHigherThanItNeedsToTurn) {
  Rig rig(load_vehicle("truck"));
  rig.hold(1.2, from_rotation_vector(kForward * kPi));
  rig.run(2);
  double highest = 0;
  rig.run(6, {.flip = 1}, [&] { highest = std::max(highest, rig.position().z); });
  EXPECT_LT(highest, 4);
  EXPECT_GT(rig.up().z, 0.95);
}

TEST(ShippedVehicles, TheBoatRisesOutOfTheWaterAtSpeed) {
  Rig rig(load_vehicle("boat"),
          plane_with("", "[[water]]\ncenter_m = [0, 0]\nsize_m = [4000, 4000]\nheight_m = 5"));
  rig.run(3);
  const double draft = 0.3 - (rig.position().z - 5);
  rig.run(30, {.throttle = 1});
  EXPECT_LT(0.3 - (rig.position().z - 5), 0.6 * draft);
  EXPECT_GT(rig.speed() / std::sqrt(kGravity * 5.2), 1.5) << "a planing hull's Froude number";
}

}  // namespace
}  // namespace switchback
