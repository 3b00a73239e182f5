#include "common/measure/measure.h"

#include <gmock/gmock.h>

#include <cmath>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "common/measure/trials.h"
#include "tests/support/process/files.h"

namespace switchback {
namespace {

using testing::HasSubstr;

// Figures that are easy to work with: a flat torque curve, one gear and a single grip of 0.8.
constexpr double kMass = 1000;
constexpr double kGrip = 0.8;
constexpr double kForce = 100 * 6 / 0.3;   // at the driven wheels
constexpr double kDrag = 0.5 * 1.225 * 2;  // over speed squared
constexpr double k100Kmh = 100 / 3.6;

VehicleParams test_car() {
  return parse_vehicle(R"(format = 1
name = "Test car"
kind = "wheeled"
body = { mass_kg = 1000, size_m = [4, 1.8, 1.2], center_of_mass_height_m = 0.4, drag_area_m2 = 2 }
engine = { max_rpm = 9000, torque_rpm_nm = [[0, 100], [9000, 100]], inertia_kgm2 = 0.01 }
gearbox = { ratios = [6] }
[tire]
radius_m = 0.3
inertia_kgm2 = 0.2
longitudinal = { extremum_grip = 0.8, asymptote_grip = 0.8 }
lateral = { extremum_grip = 0.8, asymptote_grip = 0.8 }
[[axle]]
x_m = 1.25
track_m = 1.6
spring_n_per_m = 25000
damper_ns_per_m = 1800
travel_m = 0.25
max_steer_deg = 30
brake_nm = 3000
[[axle]]
x_m = -1.25
track_m = 1.6
spring_n_per_m = 25000
damper_ns_per_m = 1800
travel_m = 0.25
brake_nm = 3000
driven = true)",
                       "test-car.toml");
}

WheeledParams& wheeled(VehicleParams& params) { return std::get<WheeledParams>(params.kind); }

void expect_within(const Measurement& measured, double expected, double share) {
  EXPECT_NEAR(measured.value.value_or(0), expected, expected * share) << measured.reason;
}

TEST(Measure, AccelerationAndTopSpeedFollowFromForceAgainstDrag) {
  const FullThrottleResult run = drive_at_full_throttle(test_car());
  const double top = std::sqrt(kForce / kDrag);
  expect_within(run.top_speed, top, 0.015);
  expect_within(run.zero_to_100_kmh, kMass * top / kForce * std::atanh(k100Kmh / top), 0.03);
}

TEST(Measure, TheDriverShiftsAManualGearbox) {
  VehicleParams car = test_car();
  wheeled(car).gearbox = GearboxParams{.automatic = false, .ratios = {14, 9, 6}};
  expect_within(drive_at_full_throttle(car).top_speed, std::sqrt(kForce / kDrag), 0.015);
}

TEST(Measure, BrakingFollowsFromGripAndDrag) {
  const double expected =
      kMass / (2 * kDrag) * std::log1p(kDrag * square(k100Kmh) / (kGrip * kMass * kGravity));
  expect_within(measure_braking(test_car()), expected, 0.02);
}

TEST(Measure, TheTurningCircleIsThatOfTheOuterFrontWheel) {
  const double to_rear_axle = 2.5 / std::tan(radians(30));
  expect_within(drive_at_full_lock(test_car()).turning_circle,
                2 * std::hypot(to_rear_axle + 0.8, 2.5), 0.01);
}

TEST(Measure, TheSkidpadComesCloseToTheTiresGripAndNeverPassesIt) {
  VehicleParams car = test_car();
  car.body.drag_area_m2 = 0;
  const double held = measure_skidpad(car, drive_at_full_lock(car).curvature).value.value_or(0);
  EXPECT_GT(held, 0.9 * kGrip);
  EXPECT_LT(held, kGrip);
}

TEST(Measure, AWeakEngineLimitsTheGrade) {
  expect_within(measure_steepest_grade(test_car()),
                100 * std::tan(std::asin(kForce / (kMass * kGravity))), 0.03);
}

TEST(Measure, GripLimitsTheGradeOfAStrongEngine) {
  VehicleParams car = test_car();
  wheeled(car).gearbox = GearboxParams{.ratios = {40}};
  // The rear axle carries (a cos θ + h sin θ) / L of the weight, and must push sin θ of it.
  expect_within(measure_steepest_grade(car), 100 * kGrip * 1.25 / (2.5 - kGrip * 0.4), 0.04);
}

TEST(Measure, RideFrequencyIsThatOfTheMassOnItsSpringsWithAnyDampers) {
  for (const double damper : {300, 1800, 9000}) {
    VehicleParams car = test_car();
    for (AxleParams& axle : wheeled(car).axles) axle.damper_ns_per_m = damper;
    expect_within(measure_ride_frequency(car), std::sqrt(4 * 25000 / kMass) / (2 * kPi), 0.02);
  }
}

TEST(Measure, WhatAVehicleCannotDoHasAReason) {
  VehicleParams car = test_car();
  car.body.max_speed_mps = 20;
  wheeled(car).axles[0].max_steer_deg = 0;
  const Measurements slow = measure(car);
  expect_within(slow.top_speed, 20, 0.01);
  EXPECT_THAT(slow.zero_to_100_kmh.reason, HasSubstr("does not reach 100 km/h"));
  EXPECT_THAT(slow.turning_circle.reason, HasSubstr("does not steer"));
  EXPECT_FALSE(slow.skidpad.value);

  car = test_car();
  for (AxleParams& axle : wheeled(car).axles) axle.brake_nm = 0;
  EXPECT_THAT(measure_braking(car).reason, HasSubstr("does not stop"));

  EXPECT_THAT(measure(load_vehicle("boat")).top_speed.reason, HasSubstr("on land"));
}

// A single-track model with equal tires is neutral, and its yaw rate lags by I u / (C (a² + b²)).
TEST(Measure, FindsTheGradientsAndTheResponseToAStep) {
  VehicleParams car = test_car();
  car.body.drag_area_m2 = 0;
  car.body.inertia_kgm2 = Vec3{400, 1500, 1562.5};
  const Measurements all = measure(car);
  const double moment = kMass * kGravity * 0.4;
  EXPECT_NEAR(all.understeer_gradient.value.value(), 0, 0.1);
  EXPECT_NEAR(all.roll_gradient.value.value(), degrees(moment / (25000 * 1.6 * 1.6 - moment)),
              0.15);
  const double lag = 80 / 3.6 / (kGravity * 3 * kGrip / std::tan(radians(8.5)));
  EXPECT_NEAR(all.yaw_response_time.value.value() / (lag * std::log(10)), 1.15, 0.25);
  EXPECT_LT(all.yaw_overshoot.value.value(), 1);
}

TEST(Measure, AWeakMotorsSkidpadFigureIsThatOfItsTopSpeed) {
  VehicleParams car = test_car();
  auto& own = std::get<WheeledParams>(car.kind);
  own.engine.reset();
  own.gearbox.reset();
  own.motor = MotorParams{.top_speed_mps = 3, .torque_nm = 200};
  EXPECT_NEAR(measure(car).skidpad.value.value(), 9 / (50 * kGravity), 0.002);
}

TEST(Measure, AMotorThatStallsAtFullLockStillHasASkidpadFigure) {
  VehicleParams car = load_vehicle(source_path("tests/handling/bmw-320i.toml"));
  std::get<WheeledParams>(car.kind).motor.value().torque_nm = 60;
  // It has no drag but that of its tires' slip angles, which is W a² / 22 at a g.
  EXPECT_NEAR(measure(car).skidpad.value.value(), std::sqrt(22 * 60 / 0.344 / (1093 * kGravity)),
              0.1);
}

TEST(Measure, TheShippedVehiclesHaveBelievableFigures) {
  EXPECT_NEAR(measure(load_vehicle("sedan")).understeer_gradient.value.value(), 2, 1);
  const Measurements crane = measure(load_vehicle("crane"));
  EXPECT_GT(crane.braking_distance.value.value(), 50);
  EXPECT_LT(crane.steepest_grade.value.value(), 65);
  EXPECT_LT(measure(load_vehicle("hovercraft")).steepest_grade.value.value(), 35);
}

}  // namespace
}  // namespace switchback
