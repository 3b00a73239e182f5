// Tanks, hovercraft, helicopters, boats, motorcycles and turrets.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "common/sim/spawn_search.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

double yaw_rate(const Rig& rig) { return rig.body().angular_velocity.z; }

// Ground at -depth under water at 0.
Level sea(double depth, double wave_height = 0) {
  Level level = plane_level();
  level.terrain.heights.assign(4, static_cast<float>(-depth));
  level.waters.push_back({{}, {4096, 4096}, 0, wave_height});
  return level;
}

TrackParams& tracks_of(VehicleParams& tank) { return std::get<TankParams>(tank.kind).tracks; }
RotorParams& rotor_of(VehicleParams& helicopter) {
  return std::get<HelicopterParams>(helicopter.kind).rotor;
}

// Left, then right.
Vec2 track_torques(const Rig& rig) {
  Vec2 sums;
  const auto wheels = rig.telemetry().wheels;
  for (std::size_t i = 0; i < wheels.size(); ++i)
    (i % 2 == 0 ? sums.x : sums.y) += wheels[i].motor_torque;
  return sums;
}

TEST(Tank, ConservesTorqueAndSplitsItByTheInsideCurve) {
  for (const double inside : {0.2, -0.2}) {
    VehicleParams tank = load_vehicle("tank");
    tracks_of(tank).damping_nms = 0;
    tracks_of(tank).inside_torque_by_speed_mps = {{0, 0.5}, {4, inside}};
    Rig rig(tank, plane_level(), {.speed = 6});
    rig.step({.throttle = 0.5F});
    EXPECT_NEAR(track_torques(rig).x, 6000, 1);
    rig.step({.throttle = 0.5F, .steer = -1});
    EXPECT_NEAR(track_torques(rig).x, inside * 12000, 1);
    EXPECT_NEAR(track_torques(rig).y, 0.8 * 12000, 1);
  }
}

TEST(Tank, DampingSetsItsTopSpeedAndEachTrackTurnsAsOne) {
  Rig rig(load_vehicle("tank"));
  rig.run(40, {.throttle = 1});
  const double rolling = 0.04 * 11000 * kGravity * 0.38;
  EXPECT_NEAR(rig.speed(), (24000 - rolling) / (2 * 230) * 0.38, 0.3);
  rig.run(2, {.throttle = 1, .steer = 1});
  const auto wheels = rig.telemetry().wheels;
  EXPECT_NEAR(wheels[0].spin, wheels[8].spin, 1e-3);
  EXPECT_GT(wheels[0].spin, wheels[1].spin);
  EXPECT_LT(yaw_rate(rig), -0.1);
}

TEST(Tank, MarkedWheelsLoseSideGripAtTheSetRate) {
  VehicleParams tank = load_vehicle("tank");
  tracks_of(tank).turn_grip_rate_per_s = 0.5;
  tracks_of(tank).turn_in_place_throttle = 0;
  Rig rig(tank);
  const auto side_grip = [&](std::size_t wheel) {
    VehicleState sliding = rig.state();
    sliding.body.velocity.y = -10;
    const WheelTelemetry shown = rig.world.inspect(sliding).wheels[wheel];
    return shown.across_impulse / shown.normal_impulse;
  };
  rig.run(0.5, {.steer = 1});
  EXPECT_NEAR(side_grip(0), 0.75, 0.02);
  rig.run(2, {.steer = 1});
  EXPECT_NEAR(side_grip(0), 0.45, 0.02);
  EXPECT_NEAR(side_grip(4), 1, 0.02);
}

TEST(Tank, TurnsInPlaceAtItsReducedThrottle) {
  VehicleParams tank = load_vehicle("tank");
  Rig rig(tank);
  rig.run(5, {.steer = 1});
  EXPECT_LT(yaw_rate(rig), -0.3);
  EXPECT_LT(length(rig.position().xy()), 0.3);
  tracks_of(tank).damping_nms = 0;
  Rig undamped(tank);
  undamped.step({.steer = 1});
  EXPECT_NEAR(track_torques(undamped).x, 0.8 * 12000, 1);
  EXPECT_NEAR(track_torques(undamped).y, -0.8 * 12000, 1);
}

// A keyboard has only full throttle and full steering.
TEST(Tank, DrivesInACircleAtFullLockAndNeverSpinsLikeATop) {
  for (const double speed : {0, 17}) {
    Rig rig(load_vehicle("tank"), plane_level(0.8), {.speed = speed});
    const Input turn{.throttle = 1, .steer = 1};
    rig.run(3, turn);
    rig.run(15, turn, [&] {
      ASSERT_LT(yaw_rate(rig), -0.1) << speed;
      ASSERT_GT(yaw_rate(rig), -1.5) << speed;
      ASSERT_GT(rig.body().forward_speed(), 0.8 * rig.speed()) << speed;
    });
  }
}

TEST(Tank, SteersAsACarDoesWhileItBrakesAndInReverse) {
  VehicleParams tank = load_vehicle("tank");
  const auto yaw_rate_from = [&](double speed) {
    Rig rig(tank, plane_level(), {.speed = speed});
    rig.run(1, {.throttle = -1, .steer = 1});
    return yaw_rate(rig);
  };
  EXPECT_LT(yaw_rate_from(12), -0.1);
  EXPECT_GT(yaw_rate_from(0), 0.1);
  tracks_of(tank).direct_speed_mps = 5;
  EXPECT_GT(yaw_rate_from(0), 0.1);
}

TEST(Tank, TracksAtOneMeterASecondPivotNoFasterThanGeometryAllows) {
  VehicleParams tank = load_vehicle("tank");
  tracks_of(tank).direct_speed_mps = 5;
  tracks_of(tank).torque_nm = 1e6;
  for (const double heading : {0.0, 1.0, 4.0}) {
    Rig rig(tank, plane_level(0.8), {.heading = heading});
    rig.run(4, {.throttle = -1});
    EXPECT_NEAR(rig.body().forward_speed(), -5, 0.05);
    const Input pivot{.steer = -0.2F};
    EXPECT_GE(rig.run_until(pivot, 5, [&] { return rig.speed() < 0.05; }), 0.63);
    rig.run(3, pivot);
    EXPECT_NEAR(rig.telemetry().wheels[1].spin * 0.38, 1, 1e-3);
    EXPECT_GT(yaw_rate(rig), 0.2);
    EXPECT_LE(yaw_rate(rig), 2 / 2.159);
  }
}

TEST(Tank, ALockedTrackDoesNotCreep) {
  Rig parked(load_vehicle("tank"), plane_level(0.8, 20), {.heading = 0.5});
  parked.run(3);
  const Vec3 start = parked.position();
  parked.run(30);
  EXPECT_LT(distance(parked.position(), start), 0.001);
}

TEST(Turret, FollowsTheAimAtItsRatesWithinItsLimits) {
  Rig rig(load_vehicle("turret"));
  const Input aim{.aim_yaw = 0.75F, .aim_pitch = -1};
  rig.run(1, aim);
  EXPECT_NEAR(degrees(rig.state().turret.yaw), 90, 0.01);
  EXPECT_NEAR(degrees(rig.state().turret.pitch), -10, 0.01);
  rig.run(1, aim);
  rig.run(0.75, {.aim_yaw = -0.75F});
  EXPECT_NEAR(degrees(rig.state().turret.yaw), 135 + 67.5 - 360, 0.01) << "the short way";
}

TEST(Turret, StaysPutWhenRammed) {
  Rig rig(load_vehicle("turret"));
  const BodyState before = rig.body();
  const VehicleId truck = rig.add(load_vehicle("truck"), {{-10, 0}, 0, 15});
  rig.run(2);
  EXPECT_TRUE(rig.body() == before);
  EXPECT_LT(rig.position(truck).x, -4);
}

TEST(Hovercraft, AHovercraftRidesAsHighOverAnyDepthOfWaterAsOverLand) {
  const VehicleParams craft = load_vehicle("hovercraft");
  for (const Level& level : {plane_level(), sea(0.001), sea(1), sea(500)}) {
    Rig rig(craft, level);
    rig.hold(0.3);
    rig.run(8);
    EXPECT_NEAR(rig.position().z, 0.7, 0.01);
  }
  // Down a beach and out to sea.
  Level beach = plane_level(1, -3);
  beach.waters.push_back({{}, {4096, 4096}, 0});
  Rig rig(craft, beach, {{-30, 0}});
  rig.run(15, {.throttle = 0.5F}, [&] {
    const double under = std::max(0.0, *rig.world.ground_height(rig.position().xy()));
    ASSERT_NEAR(rig.position().z - under, 0.7, 0.1);
  });
  EXPECT_NEAR(rig.position().z, 0.7, 0.01);
  EXPECT_TRUE(rig.telemetry().on_water);
}

TEST(Hovercraft, ThrustStrafeAndTorqueBalanceTheirDamping) {
  const VehicleParams craft = load_vehicle("hovercraft");
  const auto after = [&](const Input& input) {
    Rig rig(craft);
    rig.run(50, input);
    return rig.body();
  };
  EXPECT_NEAR(after({.throttle = 1}).velocity.x, 2100 / 700.0 / 0.125, 0.2);
  EXPECT_NEAR(after({.strafe = 1}).velocity.y, -1500 / 700.0 / 1.1, 0.05);
  const double inertia = 700 * (square(4.2) + square(2.3)) / 12;
  EXPECT_NEAR(after({.steer = 1}).angular_velocity.z, -4600 / inertia / 2.5, 0.01);

  Rig sliding(craft, plane_level(1, 5));
  sliding.run(0.5);
  EXPECT_NEAR(sliding.speed(), 0.5 * kGravity * std::sin(radians(5)), 0.04) << "no friction";
  sliding.run(3, {.brake = 1});
  EXPECT_LT(sliding.speed(), 0.01);
}

Rig hovering(const VehicleParams& helicopter, int rate = 60) {
  Rig rig(helicopter, plane_level(), {.lift = 100}, rate);
  rig.edit([](VehicleState& vehicle) { std::get<HelicopterState>(vehicle.kind).rotor_speed = 1; });
  return rig;
}

TEST(Helicopter, LiftIsTheSameAtEveryTickRate) {
  VehicleParams helicopter = load_vehicle("helicopter");
  helicopter.body.drag_area_m2 = 0;
  rotor_of(helicopter).thrust_ratio = 1.1;
  rotor_of(helicopter).drag_per_s = {};
  for (const int rate : {30, 60, 120}) {
    Rig rig = hovering(helicopter, rate);
    const double start = rig.position().z;
    rig.run(2, {.rise = 1});
    EXPECT_NEAR(rig.position().z - start, 1.96, 0.03 * 1.96) << rate;
  }
}

TEST(Helicopter, GravityScaleSlowsItsFall) {
  VehicleParams helicopter = load_vehicle("helicopter");
  rotor_of(helicopter).gravity_scale = 0.25;
  Rig rig(helicopter, plane_level(), {.lift = 100});
  rig.run(1);
  EXPECT_NEAR(rig.body().velocity.z, -0.25 * kGravity, 0.01);
}

// With nothing but keys that are down or up.
TEST(Helicopter, SpoolsUpFliesStopsAndLands) {
  Rig rig(load_vehicle("helicopter"));
  const double parked = rig.position().z;
  const double waited = rig.run_until({.rise = 1}, 10, [&] { return !rig.telemetry().on_ground; });
  EXPECT_NEAR(waited, 2.5 / std::sqrt(1.7), 0.25) << "thrust goes with the square of rotor speed";
  rig.run(4, {.rise = 1});
  rig.run(6);
  const double height = rig.position().z;
  EXPECT_GT(height, 20);

  rig.run(10, {.throttle = 1});
  EXPECT_NEAR(degrees(std::acos(rig.up().z)), 25, 0.5);
  EXPECT_GT(rig.body().velocity.x, 20);
  rig.run(2, {.throttle = 1, .steer = 1});
  EXPECT_LT(heading(rig.body().orientation), -1.5);
  rig.run(15, {.brake = 1});
  EXPECT_LT(rig.speed(), 0.2);
  EXPECT_NEAR(rig.position().z, height, 3);

  rig.run_until({.rise = -1}, 20, [&] { return rig.telemetry().on_ground; });
  rig.run(6);
  EXPECT_NEAR(rig.position().z, parked, 0.005);
  EXPECT_LT(rig.speed(), 0.001);
  EXPECT_EQ(rig.telemetry().rotor_speed, 0);
}

TEST(Helicopter, ItsRotorStopsUnderWaterButNotInTheShallows) {
  const auto rotor_speed = [](double depth) {
    Rig rig(load_vehicle("helicopter"), sea(depth));
    rig.run(5);
    rig.run(4, {.rise = 1});
    return rig.telemetry().rotor_speed;
  };
  EXPECT_EQ(rotor_speed(0.8), 1);
  EXPECT_EQ(rotor_speed(3), 0);
}

TEST(Buoyancy, ABoxFloatsAtTheDraftThatArchimedesGives) {
  for (const auto& [mass, draft] : {std::pair{2000.0, 0.25}, {4000.0, 0.5}}) {
    VehicleParams box = load_vehicle("barge");
    box.body = {.mass_kg = mass,
                .size_m = {4, 2, 1},
                .center_of_mass_height_m = 0.4,
                .displacement_share = 1};
    for (const int rate : {30, 60, 120}) {
      Rig rig(box, sea(10), {.heading = 1}, rate);
      rig.hold(0.5, from_roll_pitch_yaw(0.3, 0.1, 0));
      rig.run(40);
      EXPECT_NEAR(0.4 - rig.position().z, draft, 0.005);
      EXPECT_GT(rig.up().z, 0.9999);
    }
  }
}

// Heeled by a weight off center: tan(heel) = offset / GM, with GM = draft / 2 + B² / (12 draft) -
// KG.
TEST(Boat, HeelsByItsMetacentricHeight) {
  VehicleParams box = load_vehicle("barge");
  box.body = {.mass_kg = 4000,
              .size_m = {4, 2, 1},
              .center_of_mass_height_m = 0.4,
              .center_of_mass_offset_m = {0, 0.03, 0},
              .displacement_share = 1};
  Rig rig(box, sea(10));
  rig.run(40);
  EXPECT_NEAR(rig.up().y, 0.03 / (0.25 + 4 / 6.0 - 0.4), 0.002);
}

TEST(Buoyancy, WavesDependOnlyOnPlaceAndTick) {
  Rig early(load_vehicle("boat"), sea(10, 0.5));
  early.world.restore({1'000'000, early.world.state().vehicles});
  early.run(5);
  Rig late(load_vehicle("boat"), sea(10, 0.5));
  late.world.restore(early.world.state());
  double lowest = 1;
  double highest = -1;
  late.run(20, {}, [&] {
    early.step();
    const double surface =
        late.world.level().waters[0].surface_at(late.position().xy(), late.time());
    ASSERT_LE(std::abs(surface), 0.25);
    lowest = std::min(lowest, late.position().z);
    highest = std::max(highest, late.position().z);
  });
  EXPECT_TRUE(late.state() == early.state());
  EXPECT_GT(highest - lowest, 0.2) << "it rides them";
  EXPECT_LT(highest - lowest, 0.7);
}

TEST(Boat, RunsSteersAndStopsOnlyInWater) {
  const VehicleParams boat = load_vehicle("boat");
  Rig rig(boat, sea(10));
  rig.run(25, {.throttle = 1});
  EXPECT_NEAR(rig.speed(), rig.world.spec({}).top_speed, 0.2 * rig.speed());
  EXPECT_GT(rig.speed(), 12);
  rig.run(6, {.throttle = 1, .steer = 1}, [&] { ASSERT_GT(rig.up().z, 0.9); });
  EXPECT_LT(yaw_rate(rig), -0.3);
  rig.run(15, {.brake = 1});
  EXPECT_LT(rig.speed(), 0.2);

  Rig beached(boat);
  beached.run(3, {.throttle = 1});
  EXPECT_LT(beached.speed(), 0.001);
}

// Stokes drift, the most that such waves could carry it, is under 2 cm/s.
TEST(Boat, WavesDoNotPropelAnIdleHull) {
  for (const double heading : {0.0, 1.0, 3.0}) {
    Rig rig(load_vehicle("boat"), sea(10, 0.25), {.heading = heading});
    rig.run(60);
    EXPECT_LT(length(rig.position().xy()), 1) << heading;
  }
}

TEST(Boat, TurnsAroundWithinTheValleysRiver) {
  Rig rig(load_vehicle("boat"), sea(2));
  double width = 0;
  rig.run(20, {.throttle = 0.5F, .steer = 1},
          [&] { width = std::max(width, std::abs(rig.position().y)); });
  EXPECT_GT(width, 5);
  EXPECT_LT(width, 28 - 5.2) << "the river's width, less the boat's length";
}

TEST(Boat, AVehicleParkedOnABargeRidesAlong) {
  Rig rig(load_vehicle("barge"), sea(3, 0.15));
  const VehicleId car = rig.add(load_vehicle("sedan"), {.lift = 3.6});
  rig.world.set_input(car, {.brake = 1});
  rig.run(8);
  const auto on_deck = [&] { return rig.body().frame().to_local(rig.position(car)); };
  const Vec3 parked = on_deck();
  EXPECT_NEAR(parked.z, 0.6 + 0.52, 0.02);
  rig.run(30, {.throttle = 1});
  rig.run(30, {.throttle = 1, .steer = 1});
  EXPECT_GT(length(rig.position().xy()), 80);
  EXPECT_LT(distance(on_deck(), parked), 0.05);
}

TEST(Fording, WaterSlowsACarAndItDrivesOn) {
  const auto coasted = [](const Level& level) {
    Rig rig(load_vehicle("offroader"), level, {.speed = 8});
    rig.run(1, {.clutch = 1});
    return rig.speed();
  };
  EXPECT_LT(coasted(sea(0.3)), coasted(plane_level()) - 2);
  EXPECT_LT(coasted(sea(0.7)), coasted(sea(0.3)) - 1);
  Rig rig(load_vehicle("offroader"), sea(0.7));
  rig.run(10, {.throttle = 1});
  EXPECT_GT(rig.position().x, 15);
  EXPECT_TRUE(rig.telemetry().on_water);
}

TEST(Motorcycle, StandsAtRest) {
  for (const double slope : {0, 10}) {
    Rig rig(load_vehicle("motorcycle"), plane_level(1, slope), {.heading = 1});
    rig.hold(0.05, from_roll_pitch_yaw(0.2, 0, 0));
    rig.run(20, {.brake = 1});
    EXPECT_LT(std::abs(rotate(rig.body().orientation, kLeft).z), 0.01);
    EXPECT_LT(rig.speed(), 0.001);
  }
}

TEST(Motorcycle, LeansByTheAngleThatBalancesItsTurn) {
  for (const double speed : {6, 15, 30}) {
    for (const double steer : {-0.5, 1.0}) {
      Rig rig(load_vehicle("motorcycle"), plane_level(), {.speed = speed});
      for (int i = 0; i < 900; ++i) rig.step(rig.cruise(speed, steer));
      const double lean = std::asin(rotate(rig.body().orientation, kLeft).z);
      EXPECT_NEAR(degrees(lean), degrees(std::atan(-rig.speed() * yaw_rate(rig) / kGravity)), 1);
      EXPECT_GT(degrees(lean) * steer, 5) << speed;
      EXPECT_GT(rig.speed(), 0.9 * speed);
    }
  }
}

TEST(Motorcycle, SurvivesASlalomAndAHardStop) {
  Rig rig(load_vehicle("motorcycle"));
  for (int i = 0; i < 12; ++i) {
    rig.run(1.2, {.throttle = 1, .steer = i % 2 == 0 ? 1.0F : -1.0F},
            [&] { ASSERT_GT(rig.up().z, 0.6); });
  }
  EXPECT_GT(rig.speed(), 25);
  rig.run(10, {.brake = 1}, [&] { ASSERT_GT(rig.up().z, 0.6); });
  EXPECT_LT(rig.speed(), 0.01);
}

TEST(Spawning, BoatsGoOnWaterAndTheRestOnLand) {
  Level level = plane_level(1, -3, 400);
  level.waters.push_back({{100, 0}, {200, 400}, 0});
  level.spawns = {{{100, 0}}, {{-50, 0}}, {{-80, 0}, 0, "helicopter"}};
  Rig rig(load_vehicle("sedan"), level, {{-150, 0}});
  const auto spawn_x = [&](const char* name) {
    return find_spawn(rig.world, rig.world.add_model(load_vehicle(name))).at.x;
  };
  EXPECT_EQ(spawn_x("boat"), 100);
  EXPECT_EQ(spawn_x("tank"), -50);
  EXPECT_EQ(spawn_x("helicopter"), -80);
  const VehicleId stranded = rig.add(load_vehicle("boat"), {{-20, 30}});
  EXPECT_GT(find_safe_place(rig.world, rig.state(stranded)).at.x, 20);
}

}  // namespace
}  // namespace switchback
