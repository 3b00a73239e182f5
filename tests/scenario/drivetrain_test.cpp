// Engine, clutch, gearbox, differentials and driving aids, against what mechanics expects.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

constexpr Input kFlatOut{.throttle = 1};
constexpr double kRollingRadius = 0.344;
constexpr double kMassWithWheels = 1093.3 + 4 * 1.7 / (kRollingRadius * kRollingRadius);

// A manual with a flat 100 N·m.
VehicleParams manual_car() {
  VehicleParams car = reference_car();
  wheeled(car).engine->torque_rpm_nm = {{0, 100}};
  wheeled(car).engine->inertia_kgm2 = 0.2;
  wheeled(car).gearbox->automatic = false;
  return car;
}

double acceleration(Rig& rig, const Input& input) {
  rig.run(0.3, input);
  const double before = rig.speed();
  rig.run(0.2, input);
  return (rig.speed() - before) / 0.2;
}

// Flat ground with a friction of 0.05 left of the x axis and 1 right of it.
Level split_level() {
  Level level = plane_level();
  level.surfaces.push_back({"ice", 0.05});
  add_box(level.scenery, {{-50, 0, -1}, {50, 50, 0.001}}, {}, 1);
  return level;
}

TEST(Engine, AcceleratesTheCarItsWheelsAndItself) {
  for (const double efficiency : {1.0, 0.8}) {
    VehicleParams car = manual_car();
    wheeled(car).gearbox->efficiency = efficiency;
    Rig rig(car, plane_level(), {.speed = 6});
    const double gearing = 3.72 * 4.1 / kRollingRadius;
    const double expected = efficiency * 100 * gearing / (kMassWithWheels + 0.2 * square(gearing));
    EXPECT_NEAR(acceleration(rig, kFlatOut), expected, 0.02 * expected);
    EXPECT_NEAR(rig.telemetry().wheels[2].motor_torque, rig.telemetry().wheels[3].motor_torque,
                1e-6);
    EXPECT_EQ(rig.telemetry().wheels[0].motor_torque, 0);
  }
}

TEST(Engine, IdlesWithoutCreepingAndStopsAtTheLimiter) {
  Rig rig(manual_car());
  rig.run(3);
  EXPECT_NEAR(rig.telemetry().engine_rpm, 800, 0.01);
  EXPECT_LT(rig.speed(), 1e-6);
  rig.run(15, kFlatOut, [&] { ASSERT_LT(rig.telemetry().engine_rpm, 6401); });
  EXPECT_NEAR(rig.speed(), from_rpm(6400) / (3.72 * 4.1) * kRollingRadius, 0.2);
  rig.run(5, {.brake = 1});
  EXPECT_NEAR(rig.telemetry().engine_rpm, 800, 60) << "it cannot stall";
}

TEST(Engine, BrakesWithTheThrottleShut) {
  for (const double braking : {0.0, 40.0}) {
    VehicleParams car = manual_car();
    wheeled(car).engine->braking_nm = braking;
    Rig rig(car, plane_level(), {.speed = 7});
    const double measured = acceleration(rig, {});
    const double gearing = 3.72 * 4.1 / kRollingRadius;
    const double torque = braking * (rig.telemetry().engine_rpm - 800) / 5600;
    EXPECT_NEAR(-measured, torque * gearing / (kMassWithWheels + 0.2 * square(gearing)), 0.02);
  }
}

TEST(Engine, CanFollowTheFastestWheel) {
  for (const SpeedFeedback feedback : {SpeedFeedback::kMean, SpeedFeedback::kFastest}) {
    VehicleParams car = manual_car();
    wheeled(car).engine->speed_feedback = feedback;
    Rig rig(car, split_level());
    rig.run(3, kFlatOut);
    const auto wheels = rig.telemetry().wheels;
    const double spin =
        feedback == SpeedFeedback::kMean ? (wheels[2].spin + wheels[3].spin) / 2 : wheels[2].spin;
    EXPECT_NEAR(rig.telemetry().engine_rpm, to_rpm(spin * 3.72 * 4.1), 30);
    EXPECT_NEAR(rig.telemetry().engine_rpm, 6400, 200);
  }
}

TEST(Clutch, PassesNoMoreThanItsTorqueAndNoneWithThePedalDown) {
  VehicleParams car = manual_car();
  wheeled(car).gearbox->clutch_nm = 40;
  Rig rig(car);
  rig.run(2, {.throttle = 1, .clutch = 1});
  EXPECT_LT(rig.speed(), 1e-6);
  EXPECT_GT(rig.telemetry().engine_rpm, 6200);
  EXPECT_NEAR(acceleration(rig, kFlatOut), 40 * 3.72 * 4.1 / kRollingRadius / kMassWithWheels,
              0.03);
}

TEST(Clutch, ClosesAtTheLaunchSpeed) {
  VehicleParams car = manual_car();
  wheeled(car).gearbox->launch_rpm = 3800;
  Rig rig(car);
  rig.run(3, {.throttle = 1, .brake = 1});
  EXPECT_NEAR(rig.telemetry().engine_rpm, 800 + 3000 / 1.5, 20);
}

TEST(Gearbox, AManualShiftsOnceForEachPressAndTakesItsTime) {
  VehicleParams car = manual_car();
  wheeled(car).gearbox->shift_time_s = 0.5;
  Rig rig(car, plane_level(), {.speed = 7});
  const Input up{.throttle = 1, .shift_up = 1};
  rig.step(up);
  EXPECT_NEAR(rig.run_until(up, 2, [&] { return rig.telemetry().wheels[2].motor_torque != 0; }),
              0.5, 0.02);
  rig.run(10, up);
  EXPECT_EQ(rig.telemetry().gear, 2);
  for (Presses presses = 1; presses < 5; ++presses)
    rig.step({.shift_up = 1, .shift_down = presses});
  EXPECT_EQ(rig.telemetry().gear, 0);
}

TEST(Gearbox, AnAutomaticReachesTheSpeedAtWhichDragTakesAllThePower) {
  Rig rig(example_vehicle("bmw-320i"), plane_level(1, 0, 16384), {{-8000, 0}});
  rig.run(150, kFlatOut);
  const Telemetry telemetry = rig.telemetry();
  EXPECT_GE(telemetry.gear, 4);
  const double pull = 2 * telemetry.wheels[2].motor_torque / kRollingRadius;
  EXPECT_NEAR(pull, 1.225 / 2 * 0.7 * square(rig.speed()) + 0.012 * 1093.3 * kGravity, 10);
  EXPECT_NEAR(rig.speed(), 58, 2);  // 95 kW at its peak
  rig.run(12, {.brake = 1});
  EXPECT_EQ(rig.telemetry().gear, 1);
}

TEST(Gearbox, NegativeThrottleBrakesAndThenReversesButTheBrakeNever) {
  Rig rig(reference_car(), plane_level(), {.speed = 10});
  rig.run(0.5, {.throttle = -1});
  EXPECT_NEAR(rig.body().forward_speed(), 10 - 0.5 * kGravity, 0.4);
  rig.run(8, {.throttle = -1});
  EXPECT_NEAR(rig.body().forward_speed(), -from_rpm(6400) / (3.45 * 4.1) * kRollingRadius, 0.3);
  rig.run(6, {.brake = 1});
  EXPECT_LT(rig.speed(), 0.001);
}

TEST(Motor, PullsByItsCurveUpToItsTopSpeed) {
  VehicleParams car = reference_car();
  wheeled(car).engine.reset();
  wheeled(car).gearbox.reset();
  wheeled(car).motor = {20, 1000, {{0, 1}, {0.49, 1}, {0.5, 0.5}}, 0.25};
  const double full = 1000 / kRollingRadius / kMassWithWheels;
  Rig rig(car);
  EXPECT_NEAR(acceleration(rig, kFlatOut), full, 0.03);
  rig.run(4, kFlatOut);
  EXPECT_NEAR(acceleration(rig, kFlatOut), full / 2, 0.03);
  rig.run(20, kFlatOut);
  EXPECT_NEAR(rig.speed(), 20, 0.01);
  rig.run(20, {.throttle = -1});
  EXPECT_NEAR(rig.body().forward_speed(), -5, 0.05);
}

TEST(Differential, SplitsTorqueByItsType) {
  const auto rear_wheels = [](const DifferentialParams& differential) {
    VehicleParams car = manual_car();
    wheeled(car).axles[1].differential = differential;
    Rig rig(car, split_level());
    rig.run(0.6, kFlatOut);
    const auto wheels = rig.telemetry().wheels;
    return std::pair{wheels[2], wheels[3]};
  };
  const auto [spinning, gripping] = rear_wheels({DifferentialType::kOpen});
  EXPECT_NEAR(gripping.motor_torque, spinning.motor_torque, 1e-6);
  EXPECT_GT(spinning.spin, 10 * gripping.spin);
  const auto [weak, strong] = rear_wheels({DifferentialType::kLimitedSlip, 3, 0});
  EXPECT_NEAR(strong.motor_torque / weak.motor_torque, 3, 0.06);
  const auto [light, heavy] = rear_wheels({DifferentialType::kLimitedSlip, 1, 120});
  EXPECT_NEAR(heavy.motor_torque - light.motor_torque, 120, 0.1);
  const auto [left, right] = rear_wheels({DifferentialType::kLocked});
  EXPECT_NEAR(left.spin, right.spin, 0.01);
  EXPECT_GT(right.motor_torque, 5 * left.motor_torque);
}

TEST(Differential, TheCenterSplitsByShareOrLocks) {
  VehicleParams car = manual_car();
  wheeled(car).axles[0].driven = true;
  wheeled(car).axles[1].torque_share = 3;
  Rig open(car);
  open.run(1, kFlatOut);
  const auto wheels = open.telemetry().wheels;
  EXPECT_NEAR(wheels[2].motor_torque / wheels[0].motor_torque, 3, 1e-6);

  wheeled(car).drivetrain.center_differential.type = DifferentialType::kLocked;
  Rig locked(car, plane_level(0.2));
  locked.run(1, kFlatOut);
  EXPECT_NEAR(locked.telemetry().wheels[0].spin, locked.telemetry().wheels[2].spin, 0.01);
  EXPECT_NEAR(acceleration(locked, kFlatOut), 0.2 * kGravity, 0.04);
}

TEST(Differential, OneWheelAloneCanBeDriven) {
  VehicleParams car = manual_car();
  wheeled(car).axles[1].left.driven = false;
  Rig rig(car);
  rig.run(0.5, {.throttle = 0.3F});
  EXPECT_EQ(rig.telemetry().wheels[2].motor_torque, 0);
  EXPECT_GT(rig.telemetry().wheels[3].motor_torque, 100);
}

TEST(ReactionTorque, ThrottleInTheAirLiftsTheNoseByTheWheelsMomentum) {
  for (const double share : {0.0, 1.0}) {
    VehicleParams car = manual_car();
    wheeled(car).drivetrain.reaction_torque = share;
    Rig rig(car);
    rig.hold(50);
    rig.run(1, kFlatOut);
    const WheelTelemetry wheel = rig.telemetry().wheels[2];
    EXPECT_GT(wheel.spin, 20);
    EXPECT_NEAR(-rig.body().angular_velocity.y * 1566, share * 2 * 1.7 * wheel.spin, 0.5);
    EXPECT_NEAR(wheel.chassis_torque, share * wheel.motor_torque, 0.01);
  }
}

TEST(Brakes, AntiLockStopsAtTheExtremumAndLockedWheelsAtTheAsymptote) {
  VehicleParams car = example_vehicle("bmw-320i");
  car.body.drag_area_m2 = 0;
  for (const auto& [abs, grip] : {std::pair{false, 0.842}, {true, 1.174}}) {
    wheeled(car).drivetrain.abs = abs;
    const double expected = square(kHundredKmh) / (2 * 0.6 * grip * kGravity);
    EXPECT_NEAR(Rig(car, plane_level(0.6), {.speed = kHundredKmh}).stop(), expected,
                0.03 * expected);
  }
}

TEST(Brakes, TheHandbrakeLocksOnlyItsAxle) {
  Rig rig(reference_car(), plane_level(), {.speed = 15});
  rig.run(0.5, {.clutch = 1, .handbrake = true});
  const auto wheels = rig.telemetry().wheels;
  EXPECT_EQ(wheels[2].spin, 0);
  EXPECT_NEAR(wheels[2].brake_torque, wheels[2].load * kRollingRadius, 10);
  EXPECT_NEAR(wheels[0].spin * kRollingRadius, rig.speed(), 0.1);
}

TEST(TractionControl, KeepsTheTiresAtTheirBestSlip) {
  VehicleParams car = example_vehicle("bmw-320i");
  for (const auto& [control, grip] : {std::pair{false, 0.842}, {true, 1.174}}) {
    wheeled(car).drivetrain.traction_control = control;
    Rig rig(car, plane_level(0.3));
    rig.run(1.5, kFlatOut);
    const double friction = 0.3 * grip;
    const double expected = friction * kGravity * 0.448 / (1 - friction * 0.223) / 1.026 - 0.07;
    EXPECT_NEAR(acceleration(rig, kFlatOut), expected, 0.05 * expected);
    EXPECT_EQ(rig.telemetry().wheels[2].slip_ratio < 0.2, control);
  }
}

}  // namespace
}  // namespace switchback
