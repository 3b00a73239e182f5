// How wheels and chassis meet the ground, and what a world does with vehicles at rest or astray.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "common/sim/spawn_search.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

constexpr double kTireRadius = 0.344;
constexpr double kFrontAxle = 1.156;

// The ground's height under the front left hub, as that wheel feels it, with the body held still.
double felt_height(const VehicleParams& car, const Level& level, double hub_x) {
  Rig flat(car);
  Rig rig(car, level, {{-50, 0}});
  VehicleState held = flat.state();
  held.body.position.x = hub_x - kFrontAxle;
  return rig.world.inspect(held).wheels[0].compression - flat.telemetry().wheels[0].compression;
}

Level with_step(double height) {
  Level level = plane_level();
  add_box(level.scenery, {{0, -20, -1}, {20, 20, height}});
  return level;
}

// A ramp of `angle_deg` that starts at x = 0.
Level with_ramp(double angle_deg) {
  Level level = plane_level();
  const Quat turn = from_roll_pitch_yaw(0, radians(-angle_deg), 0);
  add_box(level.scenery, Box::around(rotate(turn, {0, 0, -1}), {30, 20, 1}), turn);
  return level;
}

TEST(WheelContact, ACylinderMeetsAStepEarlyAndARayLate) {
  VehicleParams car = reference_car();
  const double before_edge = 0.1 - (kTireRadius - std::sqrt(square(kTireRadius) - square(0.2)));
  EXPECT_NEAR(felt_height(car, with_step(0.1), -0.2), before_edge, 1e-6);
  wheeled(car).tire.contact = WheelShape::kRay;
  EXPECT_NEAR(felt_height(car, with_step(0.1), -0.2), 0, 1e-6);
  EXPECT_NEAR(felt_height(car, with_step(0.1), 0.01), 0.1, 1e-6);
}

TEST(WheelContact, ACylinderFeelsAPeakOfTheTerrainBesideItsMiddle) {
  Level level = cell_level(2049, 0.1);
  level.terrain.heights[level.terrain.index(1024, 1024 + 7)] = 0.08F;  // at y = 0.7
  const double expected = 0.08 - (kTireRadius - std::sqrt(square(kTireRadius) - square(0.1)));
  EXPECT_NEAR(felt_height(reference_car(), level, -0.1), expected, 1e-6);
}

TEST(WheelContact, AWheelRestsStillAcrossPlanks) {
  Level level = plane_level();
  for (int i = -12; i < 12; ++i)
    add_box(level.scenery, {{0.43 * i, -3, 0}, {0.43 * i + 0.15, 3, 0.1}});
  for (const double offset : {0.0, 0.03, -0.05}) {
    // The wheelbase is six planks, so both axles lie in a gap.
    Rig rig(reference_car(), level, {{0.29 - kFrontAxle + offset, 0}});
    rig.run(6);
    double fastest = 0;
    rig.run(4, {}, [&] { fastest = std::max(fastest, rig.speed()); });
    EXPECT_LT(fastest, 0.001) << offset;
    EXPECT_EQ(rig.telemetry().wheels[0].contact_count, 2);
    const double hub = rig.body().frame().to_world(rig.telemetry().wheels[0].hub).z;
    EXPECT_NEAR(hub, 0.1 + std::sqrt(square(kTireRadius) - square(0.14)), 0.004);
  }
}

TEST(WheelContact, SuspensionAxisNormalsKeepMomentumOverBumps) {
  Level level = plane_level();
  for (int i = 0; i < 8; ++i) add_box(level.scenery, {{2.0 * i, -3, 0}, {2.0 * i + 0.3, 3, 0.1}});
  VehicleParams car = reference_car();
  const auto speed_after = [&](bool axis_normals) {
    wheeled(car).tire.suspension_axis_normals = axis_normals;
    Rig rig(car, level, {{-4, 0}, 0, 8});
    rig.run_until({.clutch = 1}, 10, [&] { return rig.position().x > 18; });
    return rig.speed();
  };
  EXPECT_GT(speed_after(true), 7.3);
  EXPECT_LT(speed_after(false), 6.8);
}

TEST(WheelContact, AWheelPastItsStopIsPushedOutWithTheCappedForce) {
  VehicleParams car = reference_car();
  car.body.ground_clearance_m = 0.6;
  wheeled(car).axles[0].max_push_out_n = 500;
  Rig rig(car);
  rig.hold(-0.3);
  rig.edit([](VehicleState& own) { own.body.velocity.z = -0.5; });
  const WheelTelemetry front = rig.telemetry().wheels[0];
  EXPECT_DOUBLE_EQ(front.compression, 0.26);
  EXPECT_NEAR(front.load, 24453 * 0.26 + 500, 1);
  rig.run(5);
  EXPECT_NEAR(rig.position().z, 0.575, 0.001);
}

TEST(WheelContact, ACarTooHeavyForItsStopsStartsOnItsBelly) {
  VehicleParams car = reference_car();
  car.body.mass_kg = 3000;
  for (AxleParams& axle : wheeled(car).axles) axle.max_push_out_n = 0;
  Rig rig(car);
  const double start = rig.position().z;
  rig.run(3);
  EXPECT_NEAR(start, rig.position().z, 0.08);
}

TEST(WheelContact, TheStopTakesAHardLanding) {
  VehicleParams car = reference_car();
  car.body.ground_clearance_m = 0.6;
  Rig rig(car);
  rig.hold(0.8);
  double lowest = 1;
  rig.run(1, {}, [&] { lowest = std::min(lowest, rig.position().z); });
  EXPECT_NEAR(lowest, 0.575 - (0.26 - 0.1215), 0.015);
}

TEST(WheelContact, TheSlopeLimitCanBeSwitchedOff) {
  VehicleParams car = reference_car();
  wheeled(car).tire.max_slope_deg = 20;
  const auto stands = [](const Rig& rig) {
    VehicleState on_ramp = rig.state();
    on_ramp.body.orientation = from_roll_pitch_yaw(0, radians(-30), 0);
    on_ramp.body.position = rotate(on_ramp.body.orientation, {10, 0, 0.575});
    return rig.world.inspect(on_ramp).on_ground;
  };
  Level level = with_ramp(30);
  Rig limited(car, level, {{-20, 0}});
  EXPECT_FALSE(stands(limited));
  limited.world.apply(SetSlopeLimit{Rig::kId, false});
  EXPECT_TRUE(stands(limited));
  EXPECT_TRUE(stands(Rig(reference_car(), level, {{-20, 0}})));
  level.zones.push_back({{10, 0, 5}, {10, 10, 10}, false});
  EXPECT_TRUE(stands(Rig(car, level, {{-20, 0}})));
}

TEST(WheelContact, ABodyUnderTheWheelsFeelsTheirWeight) {
  VehicleParams flatbed = load_vehicle("truck");
  Rig rig(reference_car(), plane_level(), {{30, 0}});
  const VehicleId truck = rig.add(flatbed, {});
  rig.edit([&](VehicleState& car) { car.body.position = {0, 0, flatbed.body.size_m.z + 0.6}; });
  rig.run(8, {.brake = 1});
  double load = 0;
  for (const WheelTelemetry& wheel : rig.telemetry(truck).wheels) load += wheel.load;
  EXPECT_NEAR(load, (9000 + 1093.3) * kGravity, 1000);

  const Vec3 parked = rig.body(truck).frame().to_local(rig.position());
  rig.world.set_input(truck, {.throttle = 0.3F});
  rig.run(8, {.brake = 1});
  EXPECT_GT(rig.position(truck).x, 20);
  EXPECT_LT(distance(rig.body(truck).frame().to_local(rig.position()), parked), 0.1);
}

TEST(Surfaces, EachWheelGripsByThePaintUnderIt) {
  Level level = cell_level(201, 1);
  level.surfaces.push_back({"ice", 0.2});
  level.surfaces.push_back({"mud", 1, 0.1});
  level.terrain.surfaces.assign(level.terrain.heights.size(), 1);
  EXPECT_NEAR(Rig(reference_car(), level, {.speed = 10}).stop(), 100 / (2 * 0.2 * kGravity), 0.5);

  std::fill_n(level.terrain.surfaces.begin(), 101 * 201, 2);  // all that is south of y = 0.5
  Rig split(reference_car(), level, {{0, 0.5}});
  EXPECT_EQ(split.telemetry().wheels[0].surface, 1);
  EXPECT_EQ(split.telemetry().wheels[1].surface, 2);

  Rig muddy(reference_car(), level, {{0, -30}, 0, 10});
  muddy.run(2, {.clutch = 1});
  EXPECT_NEAR(muddy.speed(), 10 - 2 * 0.1 * kGravity / 1.0526, 0.05);  // wheels add 5.26% of mass
}

TEST(Chassis, RestsStillOnItsRoof) {
  for (const Level& level : {plane_level(1, 10), cell_level(65, 1), with_step(0.5)}) {
    Rig rig(reference_car(), level, {{10, 0}, 0.3});
    rig.hold(0.6, from_roll_pitch_yaw(kPi, 0, 0));
    rig.run(4);
    const Vec3 start = rig.position();
    rig.run(10);
    EXPECT_LT(distance(rig.position(), start), 0.005);
    const double over_ground = (start.z - *rig.world.ground_height(start.xy())) * -rig.up().z;
    EXPECT_NEAR(over_ground, 1.38 - 0.575, 0.005);
    const Telemetry telemetry = rig.telemetry();
    EXPECT_TRUE(telemetry.inverted && telemetry.chassis_touching && telemetry.chassis_was_touching);
    EXPECT_FALSE(telemetry.on_ground);
    EXPECT_GT(telemetry.time_off_ground, 13);
  }
}

TEST(Chassis, SlidesOnItsRoofByItsFriction) {
  VehicleParams car = reference_car();
  car.body.friction = 0.25;
  for (const Level& level : {cell_level(257, 1), plane_level()}) {
    Rig rig(car, level, {{-100, -50}, 0.5, 20});
    rig.edit([](VehicleState& vehicle) {
      vehicle.body.orientation = vehicle.body.orientation * from_roll_pitch_yaw(kPi, 0, 0);
      vehicle.body.position.z = 1.38 - 0.575 - 0.002;  // shapes rest 2 mm deep
    });
    rig.run(4, {}, [&] { ASSERT_LT(std::abs(rig.body().velocity.z), 0.05); });
    EXPECT_NEAR(rig.speed(), 20 - 4 * 0.25 * kGravity, 0.2);
  }
}

TEST(Chassis, ComesOffASpikeThatHasGoneRightThroughIt) {
  Level level = cell_level(257, 0.25);
  level.terrain.heights[level.terrain.index(128, 128)] = 2;
  Rig rig(reference_car(), level, {.at = {10, 0}});
  rig.edit([](VehicleState& car) { car.body.position.x = 0; });
  const double start = rig.position().z;
  rig.run(0.3);
  EXPECT_GT(rig.position().z, start + 1);
}

TEST(Chassis, MissesNoPeakOrRidgeBetweenItsCorners) {
  Level peak = cell_level(65, 0.5);
  peak.terrain.heights[peak.terrain.index(32, 32)] = 0.6F;
  Level ridge = cell_level(65, 0.5);
  for (int row = 0; row < 65; ++row) ridge.terrain.heights[ridge.terrain.index(32, row)] = 0.6F;
  for (const Level* level : {&peak, &ridge}) {
    Rig rig(reference_car(), *level, {{10, 0}});
    rig.edit([](VehicleState& vehicle) { vehicle.body.position = {0, 0, 1.2}; });
    const double floor = rig.world.spec({}).chassis.min.z;
    rig.run(1.5, {.brake = 1},
            [&] { ASSERT_LT(rig.body().frame().to_local({0, 0, 0.6}).z, floor + 0.01); });
    EXPECT_TRUE(rig.state().chassis_touching);
  }
}

TEST(Chassis, ACrashKeepsMomentumAndIsReportedOnce) {
  Rig rig(reference_car(), plane_level(0), {{-10, 0}, 0, 20});
  const VehicleId other = rig.add(reference_car(), {});
  int collisions = 0;
  rig.run(1, {}, [&] { collisions += static_cast<int>(rig.world.events().size()); });
  EXPECT_NEAR(rig.body().velocity.x, 10, 0.2);
  EXPECT_NEAR(rig.body().velocity.x + rig.body(other).velocity.x, 20, 0.01);
  EXPECT_EQ(collisions, 1);
}

TEST(Sleep, AVehicleAtRestSleepsUntilDrivenOrHit) {
  Level level = plane_level();
  Rig sleepless(reference_car(), level);
  sleepless.run(3);
  EXPECT_FALSE(sleepless.state().asleep);

  level.sleep = true;
  Rig rig(reference_car(), level);
  rig.run(3);
  EXPECT_TRUE(rig.state().asleep);
  const VehicleState parked = rig.state();
  rig.add(reference_car(), {{-10, 1.8}, 0, 10});
  rig.run(2);
  EXPECT_TRUE(rig.state() == parked) << "a near miss changes nothing";
  rig.add(reference_car(), {{-10, 0}, 0, 10});
  rig.run(2);
  EXPECT_GT(rig.position().x, 3);

  Rig driven(reference_car(), level);
  driven.run(3);
  driven.run(1, {.throttle = 1});
  EXPECT_GT(driven.speed(), 2);
}

TEST(Respawn, AVehicleThatLeavesComesBackInside) {
  Rig rig(reference_car(), plane_level(1, 0, 100), {{40, 0}, 0, 20});
  std::size_t commands = 0;
  rig.run(1, {}, [&] { commands += respawn_fallen_and_reset(rig.world).size(); });
  EXPECT_EQ(commands, 1U);
  EXPECT_EQ(rig.state().respawns, 1);
  EXPECT_LT(rig.position().x, 45);
  EXPECT_NEAR(rig.position().z, 0.575, 0.001);
}

TEST(Respawn, ResetFindsFreeLevelDryGround) {
  Level level = plane_level();
  level.waters.push_back({{0, 0}, {20, 20}, 0.3});
  Rig rig(reference_car(), level);
  EXPECT_TRUE(rig.telemetry().on_water);
  rig.hold(1, from_roll_pitch_yaw(kPi, 0, 0));
  rig.run(2, {.reset = 1}, [&] { respawn_fallen_and_reset(rig.world); });
  EXPECT_EQ(rig.state().respawns, 1) << "a held input fires once";
  EXPECT_GT(rig.up().z, 0.999);
  EXPECT_FALSE(level.water_height_at(rig.position().xy()));
  EXPECT_LT(length(rig.position().xy()), 20);
}

TEST(Respawn, ACrowdSpawnsWithoutTouching) {
  Rig rig(reference_car(), plane_level(1, 0, 300));
  for (std::uint32_t id = 2; id < 200; ++id) {
    rig.world.apply(Spawn{VehicleId{id}, {}, find_spawn(rig.world, {})});
  }
  rig.run(0.5);
  for (const VehicleState& vehicle : rig.world.state().vehicles) {
    EXPECT_LT(length(vehicle.body.velocity), 0.001);
  }
}

}  // namespace
}  // namespace switchback
