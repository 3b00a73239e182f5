// Shots, the causes of wrecks, and how a wreck plays.
#include <gtest/gtest.h>

#include "common/combat/shooting.h"
#include "tests/gear/yard.h"

namespace switchback {
namespace {

VehicleParams steady_turret() {
  VehicleParams turret = load_vehicle("turret");
  turret.turret->gun = GunParams{.blow_ns = 2600, .reload_s = 0.25};
  return turret;
}

// The aim at a point, of a turret that stands at the origin.
Input firing_at(const Yard& yard, const Vec3& point, bool fire = true) {
  const Vec3 breech =
      yard.body().frame().to_world(barrel_pose(yard.world.params({}), 0, 0).position);
  return {.aim_pitch =
              static_cast<float>(std::atan2(point.z - breech.z, point.x - breech.x) / (kPi / 2)),
          .fire = fire};
}

TEST(Shots, ComeAtTheGunsRateAndEachDoesItsBlow) {
  for (const int rate : {30, 60, 144}) {
    Yard yard(steady_turret(), plane_level(), {}, rate);
    const VehicleId car = yard.add(load_vehicle("banger"), {{30, 0}});
    yard.play(1, firing_at(yard, {28, 0, 0.5}, false));
    yard.play(1.9, firing_at(yard, {28, 0, 0.5}));
    yard.play(1, {});
    EXPECT_EQ(yard.count(EventType::kShot), 8) << rate;
    EXPECT_NEAR(yard.damage(car), 8 * (2600 / 1300.0) / 45, 1e-3);
    EXPECT_FALSE(yard.state(car).is_wrecked());
    EXPECT_LT(yard.speed(car), 0.01);
  }
}

TEST(Shots, StopAtAWallAndAtAHill) {
  Level hill = cell_level(129, 1);
  for (int row = 0; row < 129; ++row) hill.terrain.heights[hill.terrain.index(64 + 11, row)] = 4;
  for (const Level& level : {walled({{10.25, -5, 0}, {11, 5, 3}}), hill}) {
    Yard yard(steady_turret(), level);
    yard.add(load_vehicle("banger"), {{30, 0}});
    const ShotResult shot = trace_shot(yard.world, Rig::kId, {2, 0, 1}, {50, 0, 1});
    EXPECT_EQ(shot.hit, nullptr);
    EXPECT_NEAR(shot.end.x, 10.25, 1e-3);
  }
}

TEST(Shots, MeetABarrelWhereItPointsThoughNothingCollidesWithIt) {
  Yard yard(load_vehicle("tank"));
  const auto hits_beside = [&] {
    return trace_shot(yard.world, kNoVehicle, {-30, -2.5, 2.15}, {30, -2.5, 2.15}).hit != nullptr;
  };
  EXPECT_FALSE(hits_beside());
  yard.play(3, {.aim_yaw = 0.5});
  EXPECT_TRUE(hits_beside());
  const VehicleId pole = yard.add(lump(50, {0.5, 0.5, 4}), {{-0.2, -2.5}});
  yard.play(1, {.aim_yaw = 0.5});
  EXPECT_LT(yard.speed(pole), 1e-3);
}

TEST(Wrecks, AShotDriverWrecksTheCarUnlessItIsEmptyOrArmored) {
  const auto wreck_of = [](bool manned, bool armored) {
    Yard yard(steady_turret());
    yard.crews.is_manned = [&](VehicleId) { return manned; };
    VehicleParams banger = load_vehicle("banger");
    banger.damage->armored_cab = armored;
    const VehicleId car = yard.add(banger, {{30, -0.38}});
    yard.play(1, firing_at(yard, {29.9, 0, 1.15}, false));
    yard.play(0.1, firing_at(yard, {29.9, 0, 1.15}));
    EXPECT_EQ(yard.count(EventType::kWreck), yard.state(car).is_wrecked() ? 1 : 0);
    return yard.condition(car).wreck;
  };
  EXPECT_EQ(wreck_of(true, false), WreckState{WreckCause::kDriverShot});
  EXPECT_FALSE(wreck_of(false, false));
  EXPECT_FALSE(wreck_of(true, true));
}

TEST(Wrecks, FullDamageLeavesACarThatNoLongerDrives) {
  Yard yard(load_vehicle("banger"), walled({{10, -50, -1}, {11, 50, 3}}), {{}, 0, 15});
  yard.world.apply(Harm{Rig::kId, kFullDamage - 100});
  yard.play(2, {});
  ASSERT_EQ(yard.condition().wreck, WreckState{WreckCause::kDamage});
  yard.play(2, {.throttle = -1});
  EXPECT_LT(yard.speed(), 0.01);
}

TEST(Wrecks, ARammedMotorcycleIsThrownAwayFromTheSideThatWasHit) {
  const std::vector<std::pair<double, WreckScript>> cases{{0, WreckScript::kFlipBackward},
                                                          {180, WreckScript::kFlipForward},
                                                          {90, WreckScript::kRollRight},
                                                          {-90, WreckScript::kRollLeft}};
  for (const auto& [heading_deg, script] : cases) {
    Yard yard(load_vehicle("banger"), plane_level(), {{}, 0, 14});
    const VehicleId bike = yard.add(load_vehicle("motorcycle"), {{8, 0}, radians(heading_deg)});
    for (int tick = 0; tick < 60 && !yard.state(bike).is_wrecked(); ++tick) yard.play(1.0 / 60, {});
    ASSERT_TRUE(yard.state(bike).is_wrecked()) << heading_deg;
    EXPECT_EQ(yard.condition(bike).wreck->cause, WreckCause::kKnockedOff);
    EXPECT_EQ(yard.condition(bike).wreck->script, script) << heading_deg;
    double lowest_up = 1;
    yard.play(2, kParked,
              [&] { lowest_up = std::min(lowest_up, yard.body(bike).frame().axes.up.z); });
    EXPECT_LT(lowest_up, 0);
  }
}

TEST(Wrecks, OnlyAnAiThatIsRammedAndSpunPastItsThresholdIsWrecked) {
  const auto wreck_of = [](bool is_ai, double ram_speed) {
    VehicleParams victim = load_vehicle("banger");
    victim.momentum_keeping.reset();
    victim.damage->wrecked_at_mps = 500;
    Yard yard(victim, plane_level(0.6));
    if (is_ai) yard.crews.intended_heading = [](VehicleId) { return 0.0; };
    VehicleParams ram = lump(1500, {1, 0.6, 1});
    ram.body.friction = 0;
    yard.add(ram, {{-1.9, -2}, kPi / 2, ram_speed});
    double most = 0;
    yard.play(1.9, {},
              [&] { most = std::max(most, std::abs(degrees(heading(yard.body().orientation)))); });
    EXPECT_EQ(most > 70, ram_speed > 10) << most;
    return yard.condition().wreck;
  };
  EXPECT_EQ(wreck_of(true, 16), WreckState{WreckCause::kSpunOut});
  EXPECT_FALSE(wreck_of(true, 4));
  EXPECT_FALSE(wreck_of(false, 16));
}

// A banger at 15 m/s along x, from x = `from`. A hint covers x from 100 to 140.
Yard in_traffic(double from, Level level = plane_level()) {
  level.routes = {{.name = "road",
                   .points = {{0, 0}, {400, 0}},
                   .wreck_hints = {{100, 140, WreckScript::kFlipForward}}}};
  Yard yard(load_vehicle("banger"), level, {{from, 0}, 0, 15});
  yard.world.apply(PutOnRail{Rig::kId, {.speed = 15}});
  return yard;
}

WreckScript script_when_shot_at(double x) {
  Yard yard = in_traffic(x);
  const VehicleId gun = yard.add(steady_turret(), {{x + 30, 0.38}, kPi});
  const auto pitch = static_cast<float>(std::atan2(1.15 - 1.52, 20) / (kPi / 2));
  yard.world.set_input(gun, {.aim_pitch = pitch});
  yard.play(0.6, {});
  yard.world.set_input(gun, {.aim_pitch = pitch, .fire = true});
  yard.play(2.0 / 60, {});
  return yard.state().is_wrecked() ? yard.condition().wreck->script : WreckScript::kNone;
}

TEST(Wrecks, AHintPicksTheWreckWithinItsWindowOnly) {
  EXPECT_EQ(script_when_shot_at(110), WreckScript::kFlipForward);
  EXPECT_EQ(script_when_shot_at(80), WreckScript::kVeerRight);
  EXPECT_EQ(script_when_shot_at(140), WreckScript::kVeerRight);
}

TEST(Wrecks, AScriptMovesTheBodyAndThenBlendsIntoPhysics) {
  Yard yard = in_traffic(20);
  yard.world.apply(Wreck{Rig::kId, kNoVehicle, WreckCause::kDriverShot, WreckScript::kVeerRight,
                         yard.state().rail});
  yard.play(0.5, {});
  // It has gained 6 m/s to the right and lost a fifth of its speed, evenly.
  EXPECT_NEAR(yard.position().y, -1.5, 0.06);
  EXPECT_NEAR(yard.position().x, 20 + 15 * 0.9 * 0.5, 0.06);
  EXPECT_NEAR(heading(yard.body().orientation), -0.7, 0.04);
  Vec3 last = yard.body().velocity;
  yard.play(6, {}, [&] {
    EXPECT_LT(distance(last, yard.body().velocity) * 60, 1.5 * kGravity)
        << "a jump at " << yard.time();
    last = yard.body().velocity;
  });
  EXPECT_EQ(yard.condition().wreck, WreckState{WreckCause::kDriverShot});
  EXPECT_LT(yard.speed(), 0.01);
}

TEST(Wrecks, ASphereCastEasesAScriptedWreckOutOfAWall) {
  Yard yard = in_traffic(20, walled({{0, -2.3, -1}, {400, -2, 3}}));
  yard.world.apply(Wreck{Rig::kId, kNoVehicle, WreckCause::kDriverShot, WreckScript::kVeerRight,
                         yard.state().rail});
  // Its sphere has a radius of 0.9 m, and starts 0.4 m into the wall.
  yard.edit([](VehicleState& car) { car.body.position.y = -1.5; });
  for (int tick = 1; tick <= 10; ++tick) {
    yard.play(1.0 / 60, {});
    EXPECT_NEAR(-1.1 - yard.position().y, 0.4 * std::pow(0.75, tick), 0.005) << tick;
  }
  yard.play(5, {});
  EXPECT_GT(world_bounds(yard.body().frame(), yard.world.outline({}).chassis).min.y, -2.02);
}

}  // namespace
}  // namespace switchback
