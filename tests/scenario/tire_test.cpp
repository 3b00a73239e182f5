// The keys of [tire] and [[axle]], each against what mechanics expects of it.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

constexpr Input kCoast{.clutch = 1};

// What the front left tire gives, over its load, when the car is moving so. A heavy body and heavy
// wheels keep the slip from changing within the tick.
Vec2 grip_at(VehicleParams car, double slip_ratio, double slip_angle_deg,
             const Input& input = kCoast) {
  car.body.inertia_multiplier = {100, 100, 100};
  wheeled(car).tire.inertia_kgm2 = 1e5;
  Rig rig(car, plane_level(), {.speed = 30}, 1000);
  rig.edit([&](VehicleState& vehicle) {
    vehicle.controls = input;
    vehicle.body.velocity.y = -30 * std::tan(radians(slip_angle_deg));
    for (WheelState& wheel : std::get<WheeledState>(vehicle.kind).wheels) {
      wheel.spin *= static_cast<float>(1 + slip_ratio);
    }
  });
  const WheelTelemetry wheel = rig.telemetry().wheels[0];
  EXPECT_NEAR(wheel.slip_ratio, slip_ratio, 0.002);
  EXPECT_NEAR(degrees(wheel.slip_angle), -slip_angle_deg, 0.1);
  return Vec2{wheel.along_impulse, wheel.across_impulse} * (1 / wheel.normal_impulse);
}

Rig cornering(const VehicleParams& car) {
  Rig rig(car, plane_level(), {.speed = 15});
  for (int i = 0; i < 360; ++i) rig.step(rig.cruise(15, -0.1));
  return rig;
}

TEST(SlipCurves, PassThroughTheExtremumAndTheAsymptote) {
  const VehicleParams car = example_vehicle("bmw-320i");
  EXPECT_NEAR(grip_at(car, 0.15, 0).x, 1.174, 0.01);
  EXPECT_NEAR(grip_at(car, -1, 0).x, -0.842, 0.01);
  EXPECT_NEAR(grip_at(car, 0.075, 0).x, 1.174 * 0.875, 0.01);
  EXPECT_NEAR(grip_at(car, 0, 8.5).y, 1.049, 0.01);
  EXPECT_NEAR(grip_at(car, 0, 60).y, 0.949, 0.01);
}

TEST(SlipCurves, CombinedSlipSharesOneFrictionCircle) {
  const Vec2 grip = grip_at(reference_car(), 0.3, degrees(std::atan(0.3)));
  EXPECT_NEAR(length(grip), 1, 0.01);
  EXPECT_NEAR(grip.x, grip.y, 0.01);
}

TEST(SlipCurves, FactorsScaleOneWheel) {
  VehicleParams car = reference_car();
  wheeled(car).axles[0].left.longitudinal_factor = 0.5;
  wheeled(car).axles[0].left.lateral_factor = 1.5;
  EXPECT_NEAR(grip_at(car, 0.5, 0).x, 0.5, 0.01);
  EXPECT_NEAR(grip_at(car, 0, 20).y, 1.5, 0.01);
}

TEST(SlipCurves, TheHandbrakeTakesGripAway) {
  VehicleParams car = reference_car();
  wheeled(car).axles[0].handbrake_grip_loss = 0.6;
  EXPECT_NEAR(grip_at(car, 0, 20, {.clutch = 1, .handbrake = true}).y, 0.4, 0.01);
  EXPECT_NEAR(grip_at(car, 0, 20).y, 1, 0.01);
}

// The front left tire, sliding sideways under twice its static load.
double grip_under_double_load(VehicleParams car) {
  car.body.inertia_multiplier = {100, 100, 100};
  Rig rig(car, plane_level(), {}, 1000);
  rig.hold(-0.121);
  rig.edit([](VehicleState& vehicle) { vehicle.body.velocity.y = -10; });
  const WheelTelemetry wheel = rig.telemetry().wheels[0];
  EXPECT_NEAR(wheel.load, 5918, 30);
  return wheel.across_impulse / wheel.normal_impulse;
}

TEST(Load, SensitivityAndClampingLowerGripUnderLoad) {
  VehicleParams car = reference_car();
  EXPECT_NEAR(grip_under_double_load(car), 1, 0.01);
  wheeled(car).tire.load_sensitivity = 0.25;
  EXPECT_NEAR(grip_under_double_load(car), 0.8, 0.01);
  wheeled(car).tire.load_sensitivity = 0;
  wheeled(car).tire.max_load_factor = 1.2;
  EXPECT_NEAR(grip_under_double_load(car), 0.6, 0.01);
}

TEST(LowSpeedHold, WithoutItABrakedCarCreeps) {
  VehicleParams car = reference_car();
  wheeled(car).tire.low_speed_hold = false;
  Rig rig(car, plane_level(1, 20));
  rig.run(30, {.brake = 1});
  EXPECT_LT(rig.position().x, -0.1);
}

TEST(RollingResistance, SlowsACoastingCar) {
  VehicleParams car = reference_car();
  wheeled(car).tire.rolling_resistance = 0.02;
  Rig rig(car, plane_level(), {.speed = 10});
  rig.run(10, kCoast);
  const double mass_with_wheels = 1 + 4 * 1.7 / square(0.344) / 1093.3;
  EXPECT_NEAR(rig.speed(), 10 - 10 * 0.02 * kGravity / mass_with_wheels, 0.02);
}

TEST(OffroadTire, SideForceIsLinearThenBothAreScaledToTheLimit) {
  VehicleParams car = reference_car();
  wheeled(car).tire.model = TireModel::kOffroad;
  wheeled(car).tire.offroad = {.grip = 0.8, .side_stiffness = 4};
  EXPECT_NEAR(grip_at(car, 0, degrees(std::atan(0.1))).y, 0.4, 0.01);
  const Vec2 both = grip_at(car, 0.4, degrees(std::atan(0.3)));
  EXPECT_NEAR(both.x, 0.8 * 0.8, 0.01);
  EXPECT_NEAR(both.y, 0.8 * 0.6, 0.01);

  Rig rig(car, plane_level(0.3));
  rig.run(1.5, {.throttle = 1});
  EXPECT_GT(rig.telemetry().wheels[2].spin * 0.344, 3 * rig.speed()) << "surplus is wheelspin";
}

TEST(ArcadeTire, CancelsTheCurvesShareOfSidewaysSpeed) {
  VehicleParams car = reference_car();
  car.body.inertia_multiplier = {100, 100, 100};
  wheeled(car).tire.model = TireModel::kArcade;
  const Curve curve{{0, 0.5}, {0.5, 0.1}};
  wheeled(car).tire.arcade = {curve, curve, 10};
  const auto kept = [&](double forward) {
    Rig rig(car, plane_level(), {.speed = forward});
    rig.edit([](VehicleState& vehicle) { vehicle.body.velocity.y = 0.2; });
    rig.step(kCoast);
    return rig.body().velocity.y / 0.2;
  };
  EXPECT_NEAR(kept(40), 0.5, 0.02);
  EXPECT_NEAR(kept(0.6), 1 - (0.5 - 0.8 * 0.2 / std::hypot(0.6, 0.2)), 0.02);

  wheeled(car).tire.arcade.rear_grip = {{0, 0.01}};
  EXPECT_NEAR(grip_at(car, 0, 0.5).y, 30 * std::tan(radians(0.5)) * 60 / kGravity, 0.15);
  EXPECT_GT(kept(40), 0.6) << "front and rear are apart";
}

// Roll is the lateral force's moment over the roll stiffness, less gravity's own overturning, which
// the load's move toward the leaning tires' edges nearly cancels.
TEST(Suspension, AntiRollBarsStiffenRollButNotHeave) {
  for (const double bar : {0.0, 20000.0}) {
    VehicleParams car = reference_car();
    for (AxleParams& axle : wheeled(car).axles) axle.anti_roll_n_per_m = bar;
    EXPECT_NEAR(Rig(car).telemetry().wheels[0].compression, 0.121, 0.001);
    const Rig rig = cornering(car);
    const double moment = 1093.3 * rig.speed() * rig.body().angular_velocity.z * 0.575;
    const double stiffness =
        ((24453 + 2 * bar) * square(1.387) + (19636 + 2 * bar) * square(1.364)) / 2;
    const double expected = moment / (stiffness - 1093.3 * kGravity * 0.575);
    const double roll = std::asin(rotate(rig.body().orientation, kLeft).z);
    EXPECT_NEAR(roll, expected, 0.05 * expected) << bar;
  }
}

TEST(Suspension, BiasRaisesTheBody) {
  VehicleParams car = reference_car();
  for (AxleParams& axle : wheeled(car).axles) axle.suspension_bias_m = 0.05;
  Rig rig(car);
  rig.run(2);
  EXPECT_NEAR(rig.position().z, 0.625, 0.001);
}

TEST(Suspension, BumpAndReboundDampApart) {
  VehicleParams car = reference_car();
  wheeled(car).axles[0].bump_damper_ns_per_m = 1000;
  wheeled(car).axles[0].rebound_damper_ns_per_m = 3000;
  Rig rig(car, plane_level(), {}, 1000);
  for (const auto& [rising, extra] : {std::pair{-0.5, 500.0}, {0.5, -1500.0}}) {
    VehicleState moving = rig.state();
    moving.body.velocity.z = rising;
    EXPECT_NEAR(rig.world.inspect(moving).wheels[0].load, 2959 + extra, 15);
  }
}

TEST(Wheels, EachHasItsOwnRadiusAndOffset) {
  VehicleParams car = reference_car();
  wheeled(car).axles[1].right = {.radius_m = 0.4, .offset_m = {-0.1, -0.2, 0}};
  Rig rig(car, plane_level(), {.speed = 10});
  rig.run(2, kCoast);
  const WheelTelemetry wheel = rig.telemetry().wheels[3];
  EXPECT_NEAR(wheel.spin, 10 / 0.4, 0.01);
  EXPECT_LT(distance(wheel.hub, {-1.523, -0.882, 0.4 - 0.575}), 0.001);
  EXPECT_GT(rig.up().z, 0.99999);
}

TEST(Wheels, AxlesInAnyOrderAreNumberedFromTheFront) {
  VehicleParams car = reference_car();
  std::ranges::reverse(wheeled(car).axles);
  EXPECT_NEAR(Rig(car).telemetry().wheels[0].load, 2959, 10);
}

TEST(Steering, AckermannTurnsTheInnerWheelFarther) {
  VehicleParams car = reference_car();
  const double radius = 2.579 / std::tan(radians(35));
  Rig rig(car);
  rig.step({.steer = 1});
  EXPECT_NEAR(rig.telemetry().wheels[0].steer_angle, std::atan(2.579 / (radius + 0.6935)), 1e-6);
  EXPECT_NEAR(rig.telemetry().wheels[1].steer_angle, std::atan(2.579 / (radius - 0.6935)), 1e-6);
  wheeled(car).steering.ackermann = 0;
  Rig parallel(car);
  parallel.step({.steer = 1});
  EXPECT_NEAR(parallel.telemetry().wheels[0].steer_angle, radians(35), 1e-6);
}

TEST(Steering, FourWheelSteeringHalvesTheCircle) {
  VehicleParams car = reference_car();
  AxleParams& rear = wheeled(car).axles[1];
  rear.max_steer_deg = 35;
  rear.left.steer_factor = rear.right.steer_factor = -1;
  Rig rig(car);
  for (int i = 0; i < 600; ++i) rig.step(rig.cruise(1, -1));
  EXPECT_NEAR(rig.body().forward_speed() / rig.body().angular_velocity.z, 3.683 / 2, 0.06);
}

TEST(Steering, TakesItsTimeAndGivesLessLockAtSpeed) {
  VehicleParams car = reference_car();
  wheeled(car).steering = {0, 1, {{0, 1}, {20, 0.5}}};
  Rig rig(car, plane_level(0), {.speed = 25});
  rig.run(0.25, {.steer = 1});
  EXPECT_NEAR(degrees(rig.telemetry().wheels[0].steer_angle), 35 * 16 / 60.0, 0.01);
  rig.run(1, {.steer = 1});
  EXPECT_NEAR(degrees(rig.telemetry().wheels[0].steer_angle), 17.5, 0.01);
}

}  // namespace
}  // namespace switchback
