// Shots, the causes of wrecks, and how a wreck plays.
#include <gtest/gtest.h>

#include "common/gear/guns/hitscan.h"
#include "common/gear/guns/turret_geometry.h"
#include "tests/gear/gear_rig.h"

namespace switchback {
namespace {

VehicleParams steady_turret() {
  VehicleParams turret = load_vehicle("turret");
  turret.turret->gun = GunParams{.blow_ns = 2600, .reload_s = 0.25};
  return turret;
}

// The aim at a point, of a turret that stands at the origin.
Input firing_at(const GearRig& rig, const Vec3& point, bool fire = true) {
  const Vec3 breech = rig.body().frame().to_world(barrel_pose(rig.world.params({}), 0, 0).position);
  return {.aim_pitch =
              static_cast<float>(std::atan2(point.z - breech.z, point.x - breech.x) / (kPi / 2)),
          .fire = fire};
}

TEST(Shots, ComeAtTheGunsRateAndEachDoesItsDamage) {
  for (const int rate : {30, 60, 144}) {
    GearRig rig(steady_turret(), plane_level(), {}, rate);
    const VehicleId car = rig.add(load_vehicle("banger"), {{30, 0}});
    rig.play(1, firing_at(rig, {28, 0, 0.5}, false));
    rig.play(1.9, firing_at(rig, {28, 0, 0.5}));
    rig.play(1, {});
    EXPECT_EQ(rig.count(EventType::kShot), 8) << rate;
    EXPECT_NEAR(rig.damage(car), 8 * (2600 / 1300.0) / 45, 1e-3);
    EXPECT_FALSE(rig.state(car).is_wrecked());
    EXPECT_LT(rig.speed(car), 0.01);
  }
}

TEST(Shots, StopAtAWallAndAtAHill) {
  Level hill = cell_level(129, 1);
  for (int row = 0; row < 129; ++row) hill.terrain.heights[hill.terrain.index(64 + 11, row)] = 4;
  for (const Level& level : {level_with_wall({{10.25, -5, 0}, {11, 5, 3}}), hill}) {
    GearRig rig(steady_turret(), level);
    rig.add(load_vehicle("banger"), {{30, 0}});
    const ShotResult shot = trace_shot(rig.world, Rig::kId, {2, 0, 1}, {50, 0, 1});
    EXPECT_EQ(shot.hit, nullptr);
    EXPECT_NEAR(shot.end.x, 10.25, 1e-3);
  }
}

TEST(Shots, MeetABarrelWhereItPointsThoughNothingCollidesWithIt) {
  GearRig rig(load_vehicle("tank"));
  const auto hits_beside = [&] {
    return trace_shot(rig.world, kNoVehicle, {-30, -2.5, 2.15}, {30, -2.5, 2.15}).hit != nullptr;
  };
  EXPECT_FALSE(hits_beside());
  rig.play(3, {.aim_yaw = 0.5});
  EXPECT_TRUE(hits_beside());
  const VehicleId pole = rig.add(solid_box(50, {0.5, 0.5, 4}), {{-0.2, -2.5}});
  rig.play(1, {.aim_yaw = 0.5});
  EXPECT_LT(rig.speed(pole), 1e-3);
}

TEST(Wrecks, AShotDriverWrecksTheCarUnlessItIsEmptyOrArmored) {
  const auto wreck_of = [](bool manned, bool armored) {
    GearRig rig(steady_turret());
    rig.drivers.is_manned = [&](VehicleId) { return manned; };
    VehicleParams banger = load_vehicle("banger");
    banger.damage->armored_cab = armored;
    const VehicleId car = rig.add(banger, {{30, -0.38}});
    rig.play(1, firing_at(rig, {29.9, 0, 1.15}, false));
    rig.play(0.1, firing_at(rig, {29.9, 0, 1.15}));
    EXPECT_EQ(rig.count(EventType::kWreck), rig.state(car).is_wrecked() ? 1 : 0);
    return rig.condition(car).wreck;
  };
  EXPECT_EQ(wreck_of(true, false), WreckState{WreckCause::kDriverShot});
  EXPECT_FALSE(wreck_of(false, false));
  EXPECT_FALSE(wreck_of(true, true));
}

TEST(Wrecks, FullDamageLeavesACarThatNoLongerDrives) {
  GearRig rig(load_vehicle("banger"), level_with_wall({{10, -50, -1}, {11, 50, 3}}), {{}, 0, 15});
  rig.world.apply(AddDamage{Rig::kId, kFullDamage - 100});
  rig.play(2, {});
  ASSERT_EQ(rig.condition().wreck, WreckState{WreckCause::kDamage});
  rig.play(2, {.throttle = -1});
  EXPECT_LT(rig.speed(), 0.01);
}

TEST(Wrecks, ARammedMotorcycleIsThrownAwayFromTheSideThatWasHit) {
  const std::vector<std::pair<double, WreckScript>> cases{{0, WreckScript::kFlipBackward},
                                                          {180, WreckScript::kFlipForward},
                                                          {90, WreckScript::kRollRight},
                                                          {-90, WreckScript::kRollLeft}};
  for (const auto& [heading_deg, script] : cases) {
    GearRig rig(load_vehicle("banger"), plane_level(), {{}, 0, 14});
    const VehicleId bike = rig.add(load_vehicle("motorcycle"), {{8, 0}, radians(heading_deg)});
    for (int tick = 0; tick < 60 && !rig.state(bike).is_wrecked(); ++tick) rig.play(1.0 / 60, {});
    ASSERT_TRUE(rig.state(bike).is_wrecked()) << heading_deg;
    EXPECT_EQ(rig.condition(bike).wreck->cause, WreckCause::kKnockedOff);
    EXPECT_EQ(rig.condition(bike).wreck->script, script) << heading_deg;
    double lowest_up = 1;
    rig.play(2, kParked,
             [&] { lowest_up = std::min(lowest_up, rig.body(bike).frame().axes.up.z); });
    EXPECT_LT(lowest_up, 0);
  }
}

TEST(Wrecks, OnlyAnAiThatIsRammedAndSpunPastItsThresholdIsWrecked) {
  const auto wreck_of = [](bool is_ai, double ram_speed) {
    VehicleParams victim = load_vehicle("banger");
    victim.momentum_keeping.reset();
    victim.damage->wrecked_at_mps = 500;
    GearRig rig(victim, plane_level(0.6));
    if (is_ai) rig.drivers.intended_heading = [](VehicleId) { return 0.0; };
    VehicleParams ram = solid_box(1500, {1, 0.6, 1});
    ram.body.friction = 0;
    rig.add(ram, {{-1.9, -2}, kPi / 2, ram_speed});
    double most = 0;
    rig.play(1.9, {},
             [&] { most = std::max(most, std::abs(degrees(heading(rig.body().orientation)))); });
    EXPECT_EQ(most > 70, ram_speed > 10) << most;
    return rig.condition().wreck;
  };
  EXPECT_EQ(wreck_of(true, 16), WreckState{WreckCause::kSpunOut});
  EXPECT_FALSE(wreck_of(true, 4));
  EXPECT_FALSE(wreck_of(false, 16));
}

// A banger at 15 m/s along x, from x = `from`. A hint covers x from 100 to 140.
GearRig in_traffic(double from, Level level = plane_level()) {
  level.routes = {{.name = "road",
                   .points = {{0, 0}, {400, 0}},
                   .wreck_hints = {{100, 140, WreckScript::kFlipForward}}}};
  GearRig rig(load_vehicle("banger"), level, {{from, 0}, 0, 15});
  rig.world.apply(PutOnRail{Rig::kId, {.speed = 15}});
  return rig;
}

WreckScript script_when_shot_at(double x) {
  GearRig rig = in_traffic(x);
  const VehicleId gun = rig.add(steady_turret(), {{x + 30, 0.38}, kPi});
  const auto pitch = static_cast<float>(std::atan2(1.15 - 1.52, 20) / (kPi / 2));
  rig.world.set_input(gun, {.aim_pitch = pitch});
  rig.play(0.6, {});
  rig.world.set_input(gun, {.aim_pitch = pitch, .fire = true});
  rig.play(2.0 / 60, {});
  return rig.state().is_wrecked() ? rig.condition().wreck->script : WreckScript::kNone;
}

TEST(Wrecks, AHintPicksTheWreckWithinItsWindowOnly) {
  EXPECT_EQ(script_when_shot_at(110), WreckScript::kFlipForward);
  EXPECT_EQ(script_when_shot_at(80), WreckScript::kVeerRight);
  EXPECT_EQ(script_when_shot_at(140), WreckScript::kVeerRight);
}

TEST(Wrecks, AScriptMovesTheBodyAndThenBlendsIntoPhysics) {
  GearRig rig = in_traffic(20);
  rig.world.apply(Wreck{Rig::kId, kNoVehicle, WreckCause::kDriverShot, WreckScript::kVeerRight,
                        rig.state().rail});
  rig.play(0.5, {});
  // It has gained 6 m/s to the right and lost a fifth of its speed, evenly.
  EXPECT_NEAR(rig.position().y, -1.5, 0.06);
  EXPECT_NEAR(rig.position().x, 20 + 15 * 0.9 * 0.5, 0.06);
  EXPECT_NEAR(heading(rig.body().orientation), -0.7, 0.04);
  Vec3 last = rig.body().velocity;
  rig.play(6, {}, [&] {
    EXPECT_LT(distance(last, rig.body().velocity) * 60, 1.5 * kGravity)
        << "a jump at " << rig.time();
    last = rig.body().velocity;
  });
  EXPECT_EQ(rig.condition().wreck, WreckState{WreckCause::kDriverShot});
  EXPECT_LT(rig.speed(), 0.01);
}

TEST(Wrecks, ASphereCastEasesAScriptedWreckOutOfAWall) {
  GearRig rig = in_traffic(20, level_with_wall({{0, -2.3, -1}, {400, -2, 3}}));
  rig.world.apply(Wreck{Rig::kId, kNoVehicle, WreckCause::kDriverShot, WreckScript::kVeerRight,
                        rig.state().rail});
  // Its sphere has a radius of 0.9 m, and starts 0.4 m into the wall.
  rig.edit([](VehicleState& car) { car.body.position.y = -1.5; });
  for (int tick = 1; tick <= 10; ++tick) {
    rig.play(1.0 / 60, {});
    EXPECT_NEAR(-1.1 - rig.position().y, 0.4 * std::pow(0.75, tick), 0.005) << tick;
  }
  rig.play(5, {});
  EXPECT_GT(world_bounds(rig.body().frame(), rig.world.spec({}).chassis).min.y, -2.02);
}

}  // namespace
}  // namespace switchback
