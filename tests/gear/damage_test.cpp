// Keeping momentum, and damage from impacts.
#include <gtest/gtest.h>

#include "tests/gear/gear_rig.h"

namespace switchback {
namespace {

// A tonne that slides without friction, so that only the hit changes its speed.
VehicleParams sliding_block(double mass = 1000) {
  VehicleParams params = solid_box(mass, {2, 2, 1});
  params.body.friction = 0;
  params.damage = DamageParams{.harmless_mps = 2, .wrecked_at_mps = 50};
  return params;
}

const Box kWallAhead{{10, -50, -1}, {11, 50, 3}};

struct Glance {
  double speed = 0;
  double most_spin = 0;
  double deepest = 0;  // of any corner in the wall
};

Glance glance_off_a_wall(bool keeps, double angle_deg = 20) {
  VehicleParams car = load_vehicle("banger");
  if (!keeps) car.momentum_keeping.reset();
  GearRig rig(car, level_with_wall({{-100, 5, -1}, {300, 6, 3}}), {{}, radians(angle_deg), 25});
  rig.run_until({}, 2, [&] { return rig.state().chassis_touching; });
  Glance glance;
  const auto note = [&] {
    glance.most_spin = std::max(glance.most_spin, std::abs(rig.body().angular_velocity.z));
    const Box bounds = world_bounds(rig.body().frame(), rig.world.spec({}).chassis);
    glance.deepest = std::max(glance.deepest, bounds.max.y - 5);
  };
  note();
  rig.run(0.45, {}, note);
  glance.speed = rig.speed();
  return glance;
}

TEST(MomentumKeeping, AGlancingHitLeavesMoreSpeedAndLessSpin) {
  const Glance kept = glance_off_a_wall(true);
  const Glance lost = glance_off_a_wall(false);
  RecordProperty("speeds", std::to_string(kept.speed) + " " + std::to_string(lost.speed));
  RecordProperty("spins", std::to_string(kept.most_spin) + " " + std::to_string(lost.most_spin));
  EXPECT_GT(kept.speed, lost.speed + 1);
  EXPECT_LT(kept.most_spin, lost.most_spin / 1.5);
  // The wall takes the speed into it, and the cap of 6 m/s² bounds what goes of the rest.
  EXPECT_GT(kept.speed, 25 * std::cos(radians(20)) - 6 * 0.5 - 0.3);
  EXPECT_LT(kept.most_spin, radians(60) * 1.03);
  EXPECT_LT(kept.deepest, 0.05);
}

TEST(MomentumKeeping, AHeadOnHitStillStopsTheCar) {
  const Glance kept = glance_off_a_wall(true, 90);
  EXPECT_LT(kept.speed, 0.5);
  EXPECT_LT(kept.deepest, 0.05);
}

TEST(Damage, IsTheHarmfulChangeOfSpeedOverThatWhichWrecks) {
  for (const int rate : {30, 60, 240}) {
    for (const double speed : {1.8, 12.0, 27.0}) {
      GearRig rig(sliding_block(), level_with_wall(kWallAhead), {{8, 0}, 0, speed}, rate);
      rig.play(2, {});
      // Up to 1 m/s may be left for a last tick that is too gentle to count.
      EXPECT_NEAR(rig.damage(), std::max(speed - 2.5, 0.0) / 50, 0.51 / 50)
          << rate << " Hz, " << speed;
    }
  }
}

TEST(Damage, TheLighterOfTwoTakesMore) {
  GearRig rig(sliding_block(3000), plane_level(), {{}, 0, 20});
  const VehicleId light = rig.add(sliding_block(), {{5, 0}});
  rig.play(1, {});
  // They go on together at 15 m/s.
  EXPECT_NEAR(rig.damage(), (5 - 2) / 50.0, 0.01);
  EXPECT_NEAR(rig.damage(light), (15 - 2) / 50.0, 0.02);
}

TEST(Damage, AHardPartCountsOnlyWhereItIsAndFromItsAngles) {
  const auto damages = [](double heading, const Vec3& facing) {
    VehicleParams ram = sliding_block();
    ram.hard_parts = {{{{0.9, 0, 0.5}, {0.2, 2, 1}}, facing, 45, 3, 0.5}};
    GearRig rig(ram, plane_level(), {{}, heading, std::cos(heading) * 20});
    const VehicleId victim = rig.add(sliding_block(), {{5, 0}});
    rig.play(1, {});
    return Vec2{rig.damage(), rig.damage(victim)} * 50;
  };
  // Each changes speed by 10 m/s, of which 8 are harmful.
  EXPECT_NEAR(damages(0, kForward).x, 4, 0.5);
  EXPECT_NEAR(damages(0, kForward).y, 24, 1.5);
  EXPECT_NEAR(damages(kPi, kForward).y, 8, 0.6) << "tail first";
  EXPECT_NEAR(damages(0, kLeft).y, 8, 0.6) << "from outside its angles";
}

TEST(Damage, LeavesADentWhereItHappenedAndScrapesAlongAWall) {
  GearRig rig(sliding_block(), level_with_wall(kWallAhead), {{8, 0}, 0, 12});
  rig.play(1, {});
  ASSERT_EQ(rig.condition().dents.size(), 1);
  const Dent dent = rig.condition().dents[0];
  EXPECT_NEAR(dent.point_on(rig.world.spec({}).chassis).x, 1, 0.02);
  EXPECT_NEAR(dent.depth, 2 * 10, 2);

  GearRig sliding(load_vehicle("banger"), level_with_wall({{-100, 1, -1}, {300, 2, 3}}),
                  {{}, 0, 15});
  sliding.play(2, {.throttle = 0.4, .steer = -0.15});
  EXPECT_LT(sliding.damage(), 0.01);
  ASSERT_FALSE(sliding.condition().dents.empty());
  const Dent scrape = std::ranges::max(sliding.condition().dents, {}, &Dent::scrape);
  EXPECT_GT(scrape.scrape, 100);
  EXPECT_GT(scrape.place[1], 120) << "on the left side";
}

TEST(Damage, CostsPowerAndARepairGivesItBack) {
  VehicleParams car = load_vehicle("arcade");
  car.damage = DamageParams{.least_power = 0.3};
  const auto speed_after = [&](std::uint16_t damage, float throttle, bool repaired = false) {
    GearRig rig(car);
    rig.world.apply(AddDamage{Rig::kId, damage});
    if (repaired) rig.world.apply(Repair{Rig::kId});
    rig.run(3, {.throttle = throttle});
    return rig.speed();
  };
  EXPECT_NEAR(speed_after(kFullDamage / 2, 1), speed_after(0, 0.65), 1e-3);
  EXPECT_EQ(speed_after(kFullDamage / 2, 1, true), speed_after(0, 1));
}

TEST(Damage, IsDecidedOutsideTheStepAndOutlastsARespawn) {
  GearRig unresolved(sliding_block(), level_with_wall(kWallAhead), {{8, 0}, 0, 27});
  unresolved.run(1);
  EXPECT_FALSE(unresolved.state().condition);

  GearRig rig(sliding_block(), level_with_wall(kWallAhead), {{8, 0}, 0, 27});
  rig.play(1, {});
  const VehicleCondition before = rig.condition();
  rig.world.apply(Respawn{Rig::kId, {}});
  EXPECT_GT(before.damage, 0);
  EXPECT_EQ(rig.condition(), before);
}

TEST(Damage, AThrownObjectDoesItToo) {
  GearRig rig(sliding_block(), plane_level(), {{5, 0}});
  VehicleParams stone = solid_box(500);
  stone.body.friction = 0;
  rig.add(stone, {{}, 0, 30});
  rig.play(1, {});
  EXPECT_NEAR(rig.damage(), (30 * 500 / 1500.0 - 2) / 50, 0.015);
}

}  // namespace
}  // namespace switchback
