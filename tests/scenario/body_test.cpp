// The keys of [body] and [assists], and whole vehicles against their ratings.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

Rig in_the_air(const VehicleParams& car, const Quat& turn, const Vec3& spin = {}) {
  Rig rig(car);
  rig.hold(200, turn);
  rig.edit([&](VehicleState& vehicle) { vehicle.body.angular_velocity = spin; });
  return rig;
}

double roll_deg(const Rig& rig) {
  return degrees(std::atan2(rotate(rig.body().orientation, kLeft).z, rig.up().z));
}

TEST(Body, DragSlowsItAsTheSquareOfSpeed) {
  VehicleParams car = reference_car();
  car.body.drag_area_m2 = 0.7;
  Rig rig(car, plane_level(), {.speed = 40});
  rig.run(20, {.clutch = 1});
  const double per_meter = 1.225 / 2 * 0.7 / (1093.3 + 4 * 1.7 / square(0.344));
  EXPECT_NEAR(rig.speed(), 40 / (1 + per_meter * 40 * 20), 0.05);
}

TEST(Body, DownforceAddsToTheLoad) {
  VehicleParams car = reference_car();
  car.body.downforce_area_m2 = 2;
  Rig rig(car, plane_level(), {.speed = 40});
  rig.run(4, {.clutch = 1});
  double load = 0;
  for (const WheelTelemetry& wheel : rig.telemetry().wheels) load += wheel.load;
  EXPECT_NEAR(load, 1093.3 * kGravity + 1.225 * square(rig.speed()), 10);
}

TEST(Body, AnOffsetCenterOfMassMovesTheLoad) {
  VehicleParams car = reference_car();
  car.body.center_of_mass_offset_m = {0.3, 0, -0.1};
  const Rig rig(car);
  EXPECT_NEAR(2 * rig.telemetry().wheels[0].load, 1093.3 * kGravity * 1.723 / 2.579, 10);
  EXPECT_NEAR(rig.position().z, 0.475, 0.001);
}

TEST(Body, TheInertiaMultiplierSlowsItsResponse) {
  const auto pitch_rate = [](double multiplier) {
    VehicleParams car = reference_car();
    car.body.inertia_multiplier.y = multiplier;
    Rig rig(car, plane_level(), {}, 1000);
    rig.hold(0, from_roll_pitch_yaw(0, 0.02, 0));
    rig.step();
    return rig.body().angular_velocity.y;
  };
  EXPECT_NEAR(pitch_rate(1) / pitch_rate(4), 4, 0.05);
}

TEST(Body, SpeedIsCapped) {
  VehicleParams car = reference_car();
  car.body.max_speed_mps = 12;
  Rig rig(car);
  rig.run(15, {.throttle = 1});
  EXPECT_NEAR(rig.speed(), 12, 1e-6);
}

TEST(Body, ATumbleKeepsItsAngularMomentum) {
  Rig rig = in_the_air(reference_car(), {}, {2, 3, 1});
  const auto momentum = [&] {
    const Basis axes = basis_of(rig.body().orientation);
    return axes.to_world(
        component_product({207, 1566, 1792}, axes.to_local(rig.body().angular_velocity)));
  };
  const Vec3 start = momentum();
  rig.run(3);
  EXPECT_LT(distance(momentum(), start), 0.02 * length(start));
}

TEST(Assists, AntiFlipLevelsACarInTheAir) {
  VehicleParams car = reference_car();
  Rig free = in_the_air(car, {}, {1.5, 0, 0});
  free.run(2);
  EXPECT_NEAR(roll_deg(free), degrees(3), 0.1);
  car.assists.anti_flip_per_s = 6;
  Rig helped = in_the_air(car, {}, {1.5, 0, 0});
  helped.run(2);
  EXPECT_NEAR(roll_deg(helped), 0, 2);
}

TEST(Assists, AirControlTurnsOnlyACarInTheAir) {
  VehicleParams car = reference_car();
  car.assists.air_control_radps2 = {0, 0, 2};
  Rig flying = in_the_air(car, {});
  flying.run(0.5);
  flying.run(1, {.steer = 1});
  EXPECT_NEAR(flying.body().angular_velocity.z, -2, 0.01);
  Rig parked(car, plane_level(0));
  parked.run(1, {.steer = 1});
  EXPECT_NEAR(parked.body().angular_velocity.z, 0, 1e-6);
}

TEST(Assists, TheUprightSpringActsOnlyPastItsLimits) {
  VehicleParams car = reference_car();
  car.assists.upright = {30, 10, 100, 0};
  Rig within = in_the_air(car, from_roll_pitch_yaw(radians(25), 0, 0));
  within.run(1);
  EXPECT_NEAR(roll_deg(within), 25, 1e-6);
  Rig rolled = in_the_air(car, from_roll_pitch_yaw(radians(40), 0, 0));
  Rig pitched = in_the_air(car, from_roll_pitch_yaw(0, radians(20), 0));
  rolled.step();
  pitched.step();
  EXPECT_NEAR(rolled.body().angular_velocity.x * 60, -100 * radians(10), 0.6);
  EXPECT_NEAR(pitched.body().angular_velocity.y * 60, -100 * radians(10), 0.6);

  car.assists.upright = {0, 0, 0, 5};
  Rig damped = in_the_air(car, from_roll_pitch_yaw(0.1, 0, 0), {1, 0, 0});
  damped.run(0.2);
  EXPECT_NEAR(damped.body().angular_velocity.x, std::exp(-1), 0.02);
}

TEST(Assists, FlipPutsEachShippedCarBackOnItsWheels) {
  for (const char* name : {"sedan", "offroader", "arcade", "truck"}) {
    for (const double roll : {kPi, kPi / 2, -kPi / 2}) {
      VehicleParams car = load_vehicle(name);
      car.assists.upright.reset();
      car.assists.anti_flip_per_s = 0;
      Rig rig(car);
      rig.hold(car.body.size_m.z / 2, from_roll_pitch_yaw(roll, 0, 0));
      rig.run(3);
      ASSERT_LT(rig.up().z, 0.5) << name << roll;
      rig.run(5, {.flip = 1});
      EXPECT_GT(rig.up().z, 0.99) << name << roll;
      const double height = rig.position().z;
      rig.run(0.5, {.flip = 2});
      EXPECT_NEAR(rig.position().z, height, 0.02) << "an upright car does not jump";
    }
  }
  Rig unaided(reference_car());
  unaided.hold(0.5, from_roll_pitch_yaw(kPi, 0, 0));
  unaided.run(5, {.flip = 1});
  EXPECT_LT(unaided.up().z, -0.99);
}

TEST(ReplaceModel, DoubledSpringsHalveTheCompressionWithoutStoppingTheCar) {
  VehicleParams car = reference_car();
  Rig rig(car, plane_level(), {.speed = 10});
  for (AxleParams& axle : wheeled(car).axles) axle.spring_n_per_m *= 2;
  rig.world.apply(ReplaceModel{ModelId{0}, rig.world.add_model(car)});
  rig.run(2, {.clutch = 1});
  EXPECT_NEAR(rig.telemetry().wheels[0].compression, 0.0605, 0.001);
  EXPECT_NEAR(rig.speed(), 10, 0.01);
  rig.world.apply(ReplaceModel{ModelId{1}, rig.world.add_model(load_vehicle("truck"))});
  rig.run(2, {.clutch = 1});
  EXPECT_EQ(rig.telemetry().wheels.size(), 6U);
  EXPECT_GT(rig.speed(), 9);
}

TEST(Hmmwv, ClimbsASixtyPercentGradeFromRest) {
  Rig rig(example_vehicle("hmmwv"), plane_level(1, degrees(std::atan(0.6))));
  rig.run(1, {.brake = 1});
  // A spinning tire grips less than the grade needs, so the driver eases off when one slips.
  while (rig.time() < 16) {
    rig.step(
        {.throttle = static_cast<float>(saturate(1 - 10 * rig.telemetry().wheels[0].slip_ratio))});
  }
  EXPECT_GT(rig.position().x, 30);
  EXPECT_GT(rig.body().forward_speed(), 2);
}

TEST(Hmmwv, HoldsAndCrossesAFortyPercentSideSlope) {
  Rig rig(example_vehicle("hmmwv"), plane_level(1, degrees(std::atan(0.4))), {.heading = kPi / 2});
  rig.run(3, {.brake = 1});
  const Vec3 start = rig.position();
  rig.run(30, {.brake = 1});
  EXPECT_LT(distance(rig.position(), start), 0.001);
  for (int i = 0; i < 1200; ++i) {
    rig.step(rig.cruise(3, -0.3 * rig.position().x - rig.body().velocity.x / 2));
    ASSERT_GT(rig.telemetry().wheels[1].load, 1000);
  }
  EXPECT_GT(rig.position().y, 50);
  EXPECT_LT(std::abs(rig.position().x), 0.5);
}

// How deep the ground reaches into any drawn wheel, from points 2 cm apart.
double wheel_penetration(const Rig& rig) {
  double deepest = 0;
  for (const WheelTelemetry& wheel : rig.telemetry().wheels) {
    const Vec3 hub = rig.body().frame().to_world(wheel.hub);
    const Vec3 axle =
        rotate(rig.body().orientation * from_roll_pitch_yaw(0, 0, -wheel.steer_angle), kLeft);
    for (int x = -22; x <= 22; ++x) {
      for (int y = -12; y <= 12; ++y) {
        const Vec2 at = hub.xy() + Vec2{0.02 * x, 0.02 * y};
        const Vec3 from_hub = Vec3{at.x, at.y, *rig.world.ground_height(at)} - hub;
        deepest = std::max(deepest, std::min(wheel.radius - length(cross(from_hub, axle)),
                                             wheel.width / 2 - std::abs(dot(from_hub, axle))));
      }
    }
  }
  return deepest;
}

double steer_along_x(const Rig& rig) {
  return 0.2 * rig.position().y + 1.5 * heading(rig.body().orientation);
}

TEST(Offroader, CrossesTheRoughTrackWithoutSinkingItsWheels) {
  const Level level = load_level("proving-ground");
  for (const double lane : {0.0, 0.4}) {
    Rig rig(load_vehicle("offroader"), level, {{-5, lane}, 0, 5});
    double deepest = 0;
    while (rig.position().x < 63 && rig.time() < 20) {
      rig.step(rig.cruise(5.3, steer_along_x(rig) - 0.2 * lane));
      deepest = std::max(deepest, wheel_penetration(rig));
    }
    EXPECT_LT(deepest, 0.02);
    EXPECT_LT(rig.time(), 68 / 5.0);
    RecordProperty("deepest_m", std::to_string(deepest));
  }
}

TEST(Offroader, KeepsMoreSpeedOnTheRoughTrackWithSuspensionAxisNormals) {
  const Level level = load_level("proving-ground");
  const auto speed_left = [&](bool axis_normals) {
    VehicleParams car = load_vehicle("offroader");
    wheeled(car).tire.suspension_axis_normals = axis_normals;
    Rig rig(car, level, {{-3, 0}, 0, 5});
    // The same light throttle for both, which on level ground about makes up for rolling.
    while (rig.position().x < 63 && rig.time() < 60) {
      rig.step({.throttle = 0.1F, .steer = static_cast<float>(steer_along_x(rig))});
    }
    RecordProperty(axis_normals ? "with_mps" : "without_mps", std::to_string(rig.speed()));
    return rig.speed();
  };
  EXPECT_GT(speed_left(true), speed_left(false) + 1);
}

std::string keys_of(const std::vector<Problem>& problems) {
  std::string keys;
  for (const Problem& problem : problems) keys += problem.key + " ";
  return keys;
}

TEST(Checks, RealAndShippedVehiclesAreAllPlausible) {
  for (const std::string& name : shipped_vehicles()) {
    EXPECT_EQ(keys_of(find_implausible(load_vehicle(name))), "") << name;
  }
  EXPECT_EQ(keys_of(find_implausible(example_vehicle("hmmwv"))), "");
  EXPECT_EQ(keys_of(find_implausible(example_vehicle("bmw-320i"))), "");
}

TEST(Checks, FiguresInTheWrongUnitAreDoubted) {
  VehicleParams car = reference_car();
  wheeled(car).axles[0].spring_n_per_m = 24.453;
  wheeled(car).axles[0].max_steer_deg = 0.6;
  EXPECT_THAT(
      keys_of(find_implausible(car)),
      testing::AllOf(testing::HasSubstr("axle[0].spring_n_per_m"), testing::HasSubstr("axle ")));
}

TEST(Checks, ImpossibleVehiclesNameTheKey) {
  VehicleParams car = reference_car();
  wheeled(car).axles[1].x_m = 0.5;
  wheeled(car).axles[1].driven = false;
  wheeled(car).gearbox->ratios = {1, 2};
  EXPECT_EQ(keys_of(find_problems(car)), "gearbox.ratios axle[0].x_m engine ");
}

}  // namespace
}  // namespace switchback
