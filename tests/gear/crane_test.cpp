// The claws: their controllers, their grips and their loads.
#include <gtest/gtest.h>

#include "tests/gear/gear_rig.h"

namespace switchback {
namespace {

constexpr VehicleId kLoad{2};

// With the load behind it, and in the left claw, a meter off the ground.
GearRig lifting(const VehicleParams& load, const VehicleParams& crane = load_vehicle("crane"),
                int rate = 60) {
  GearRig rig(crane, plane_level(), {}, rate);
  rig.add(load, {{-5.2, 0.7}});
  rig.grab(kLeftClaw, rig.top_of(kLoad));
  rig.reach_to(kLeftClaw, rig.tool_point(kLeftClaw) + kUp);
  rig.play(2);
  return rig;
}

VehicleParams tireless_crane() {
  VehicleParams crane = load_vehicle("crane");
  for (ArmParams& arm : crane.arms) arm.weary_strength = 1;
  return crane;
}

struct Response {
  double overshoot = 0;  // of the step
  double half_time = 0;
  double final_error = 0;
};

Response respond(GearRig& rig, const Vec3& step) {
  const Vec3 from = widen(rig.arm(kLeftClaw).place);
  const double start = rig.time();
  rig.shift_target(kLeftClaw, step);
  Response response;
  double last = 0;
  rig.play(4, kParked, [&] {
    const double share = dot(widen(rig.arm(kLeftClaw).place) - from, step) / length_squared(step);
    response.overshoot = std::max(response.overshoot, share - 1);
    if (last < 0.5 && share >= 0.5) {
      response.half_time =
          rig.time() - start - rig.world.tick_seconds() * (share - 0.5) / (share - last);
    }
    last = share;
  });
  response.final_error =
      distance(widen(rig.arm(kLeftClaw).place), widen(rig.arm(kLeftClaw).target));
  return response;
}

// (1 + x) e^(-x) is a half at this x.
constexpr double kHalfWay = 1.678;
constexpr double kEmptyRate = 2 * kPi * 1.6;

TEST(Claw, ReachesAStepWithoutOvershootEmptyAndAtItsRatedLoad) {
  double worst = 0;
  for (const int rate : {30, 60, 120}) {
    for (const double mass : {0, 1000}) {
      GearRig rig = lifting(solid_box(std::max(mass, 1.0)), load_vehicle("crane"), rate);
      if (mass == 0) rig.press(&Input::grip);
      ASSERT_EQ(rig.arm(kLeftClaw).hold.has_value(), mass > 0);
      rig.play(1);
      for (const Vec3& step : {kUp, -kLeft, kLeft, kForward * -0.5, kForward * 0.5, -kUp * 0.9}) {
        const Response response = respond(rig, step);
        worst = std::max(worst, response.overshoot);
        EXPECT_LT(response.overshoot, 0.02)
            << rate << " Hz, " << mass << " kg, " << step.x << " " << step.y << " " << step.z;
        EXPECT_LT(response.final_error, 0.01) << rate << " Hz, " << mass << " kg";
      }
    }
  }
  RecordProperty("overshoot", std::to_string(worst));
}

TEST(Claw, TurnsToItsTargetWithoutOvershoot) {
  GearRig rig = lifting(solid_box(1000));
  rig.edit([](VehicleState& crane) { crane.arms[kLeftClaw].twist = 0.8; });
  double most = 0;
  rig.play(4, kParked,
           [&] { most = std::max(most, heading(widen(rig.arm(kLeftClaw).orientation))); });
  EXPECT_NEAR(most, 0.8, 0.016);
  EXPECT_NEAR(heading(rig.body(kLoad).orientation), 0.8, 0.02);
}

TEST(Claw, ItsGainScalesWithStrengthAndEnergy) {
  const auto half_time = [](double strength, float energy) {
    VehicleParams crane = load_vehicle("crane");
    crane.arms[kLeftClaw].strength = strength;
    crane.arms[kLeftClaw].recovery_s = 600;
    GearRig rig(crane, plane_level(), {}, 240);
    rig.edit([&](VehicleState& state) { state.arms[kLeftClaw].energy = energy; });
    return respond(rig, kUp * 0.5).half_time;
  };
  EXPECT_NEAR(half_time(1, 1), kHalfWay / kEmptyRate, 0.005);
  EXPECT_NEAR(half_time(4, 1), kHalfWay / (2 * kEmptyRate), 0.005);
  EXPECT_NEAR(half_time(1, 0), kHalfWay / (std::sqrt(0.5) * kEmptyRate), 0.005);
}

TEST(Claw, LagsByTheMassThatItFeelsOverTheGainOfItsCurve) {
  VehicleParams crane = tireless_crane();
  crane.arms[kLeftClaw].gain_by_inertia_kgm2 = {{0, 1}, {1000, 5}};
  for (const double felt : {800, 200}) {
    VehicleParams load = solid_box(800);
    load.handling.felt_mass_kg = felt;
    GearRig rig = lifting(load, crane, 120);
    // A cube of a meter, with its center 0.7 m under the claw's.
    const double gain = 1 + 4 * felt * (1.0 / 6 + square(0.7)) / 1000;
    const double expected = kHalfWay / (kEmptyRate * std::sqrt(gain * 60 / (60 + felt)));
    EXPECT_NEAR(respond(rig, kUp * 0.3).half_time, expected, 0.08 * expected) << felt;
  }
}

TEST(Claw, TiresUnderALoadAndRecoversWithout) {
  GearRig rig = lifting(solid_box(1000));
  const double before = rig.arm(kLeftClaw).energy;
  rig.play(21);
  // Its rated load takes half its force, of which 0.3 is easy.
  EXPECT_NEAR(before - rig.arm(kLeftClaw).energy, 21 * (0.2 / 0.7) / 60, 0.003);
  rig.press(&Input::grip);
  rig.play(3);
  EXPECT_EQ(rig.arm(kLeftClaw).energy, 1);
  EXPECT_NEAR(rig.position(kLoad).z, 0.5, 0.01);
}

TEST(Claw, CollidesWithTheGroundAndClosesOnNothing) {
  GearRig rig(load_vehicle("crane"));
  rig.reach_to(kLeftClaw, {-5, 0.7, 3});
  rig.reach_to(kLeftClaw, {-5, 0.7, -0.7});
  EXPECT_NEAR(rig.tool_point(kLeftClaw).z, 0, 0.02);
  rig.events.clear();
  rig.press(&Input::grip);
  EXPECT_GT(rig.arm(kLeftClaw).jaw, 0.3);
  rig.play(1);
  EXPECT_EQ(rig.arm(kLeftClaw).jaw, 0);
  EXPECT_EQ(rig.count(EventType::kCollision), 0) << "pressing is no crash";
}

TEST(Claw, PutsItsLoadsWeightOnTheWheels) {
  const GearRig rig = lifting(solid_box(1000));
  // With no arm's pull in it, this is how far the springs are pressed.
  double load = 0;
  const Telemetry telemetry = rig.telemetry();
  for (std::size_t i = 0; i < 6; ++i)
    load += telemetry.wheels[i].compression * (i < 2 ? 260'000 : 220'000);
  EXPECT_NEAR(load / kGravity, 12'000 + 1000 + 2 * 60 + 5, 30);
}

TEST(Claw, AHeavyLoadHoldsTheVehicleBack) {
  const auto distance_with = [](double mass) {
    GearRig rig = lifting(solid_box(mass, {1.5, 1.5, 1}));
    rig.play(6, {.throttle = 1});
    EXPECT_TRUE(rig.arm(kLeftClaw).hold);
    EXPECT_EQ(rig.position(kLoad).z > 1, mass < 2000) << mass;
    return rig.position().x;
  };
  const double light = distance_with(50);
  EXPECT_GT(light, 25);
  EXPECT_LT(distance_with(6000), 0.6 * light);
  EXPECT_LT(distance_with(60'000), 3) << "to the end of the arm's reach";
}

TEST(Grip, APointIsTakenOnlyFromWithinReachAndSwingsWithinItsPlay) {
  GearRig missing(load_vehicle("crane"));
  VehicleParams wide = solid_box(300, {3, 1, 1});
  wide.handling.grips = {{{{-1.2, 0, 1}}}};
  missing.add(wide, {{-5.5, 0.7}});
  missing.grab(kLeftClaw, missing.top_of(kLoad));
  EXPECT_FALSE(missing.arm(kLeftClaw).hold);

  GearRig rig = lifting(load_vehicle("block"));
  ASSERT_TRUE(rig.arm(kLeftClaw).hold);
  EXPECT_LT(distance(rig.tool_point(kLeftClaw), rig.top_of(kLoad)), 0.01);
  rig.edit([](VehicleState& block) { block.body.angular_velocity = kUp * 4; }, kLoad);
  double most = 0;
  rig.play(2, kParked, [&] {
    const Quat claw = tool_body(rig.body(), rig.arm(kLeftClaw)).orientation;
    most = std::max(most, degrees(angle_between(claw, rig.body(kLoad).orientation *
                                                          widen(rig.arm(kLeftClaw).hold->turn))));
  });
  EXPECT_NEAR(most, 20, 1);
}

TEST(Grip, ASplineIsTakenAnywhereAlongItAndSlidesWithinItsPlay) {
  GearRig rig(load_vehicle("crane"));
  rig.add(load_vehicle("girder"), {{-5.2, 0}, kPi / 2});
  rig.grab(kLeftClaw, rig.top_of(kLoad) + Vec3{0.1, 0.7, 0});
  ASSERT_TRUE(rig.arm(kLeftClaw).hold);
  EXPECT_NEAR(rig.arm(kLeftClaw).hold->along, 2.7, 0.03);
  rig.reach_to(kLeftClaw, rig.tool_point(kLeftClaw) + kUp * 1.5);
  const auto slid = [&] {
    return rig.body(kLoad).frame().to_local(rig.tool_point(kLeftClaw)).x + 2 -
           rig.arm(kLeftClaw).hold->along;
  };
  rig.edit([](VehicleState& girder) { girder.body.velocity = kLeft * 2; }, kLoad);
  double most = 0;
  rig.play(2, kParked, [&] { most = std::max(most, std::abs(slid())); });
  EXPECT_NEAR(most, 0.15, 0.01);
  EXPECT_LT(rig.hold_gap(kLeftClaw), 0.005);
}

TEST(Grip, ALoadIsTurnedEndForEnd) {
  GearRig rig = lifting(solid_box(200, {1.6, 0.5, 0.5}));
  rig.press(&Input::turn_load);
  rig.play(3);
  EXPECT_NEAR(std::abs(heading(rig.body(kLoad).orientation)), kPi, 0.02);
  EXPECT_NEAR(heading(widen(rig.arm(kLeftClaw).orientation)), 0, 0.02);
}

TEST(Grip, TwoClawsLiftWhatOneCannot) {
  GearRig rig(load_vehicle("crane"));
  rig.add(solid_box(2600, {1, 2.4, 1}), {{-4.8, 0}});
  rig.grab(kLeftClaw, rig.top_of(kLoad) + kLeft * 0.2);
  rig.play(0.4, {.brake = 1, .arm_up = 1});
  rig.play(2);
  EXPECT_LT(world_bounds(rig.body(kLoad).frame(), rig.world.spec(ModelId{1}).chassis).min.z, 0.01);
  rig.press(&Input::grip);
  rig.play(2);

  rig.grab(kLeftClaw, rig.top_of(kLoad) + kLeft * 0.8);
  rig.grab(kRightClaw, rig.top_of(kLoad) - kLeft * 0.8);
  rig.press(&Input::next_arm);
  rig.press(&Input::next_arm);
  ASSERT_TRUE(rig.arm(kLeftClaw).selected && rig.arm(kRightClaw).selected &&
              !rig.arm(kHarpoon).selected);
  rig.play(0.6, {.brake = 1, .arm_up = 1});
  rig.play(3);
  EXPECT_GT(rig.position(kLoad).z, 1.5);
  EXPECT_GT(rig.body(kLoad).frame().axes.up.z, 0.99);
  EXPECT_LT(rig.speed(kLoad), 0.02);
  EXPECT_LT(std::max(rig.hold_gap(kLeftClaw), rig.hold_gap(kRightClaw)), 0.01);
}

TEST(Grip, ALoadIsPassedFromClawToClaw) {
  GearRig rig = lifting(solid_box(300, {0.6, 3, 0.6}));
  const double height = rig.position(kLoad).z;
  rig.grab(kRightClaw, rig.top_of(kLoad) - kLeft * 1.1);
  rig.select(kLeftClaw);
  rig.press(&Input::grip);
  rig.reach_to(kLeftClaw, rig.tool_point(kLeftClaw) + kUp);
  rig.play(2);
  EXPECT_FALSE(rig.arm(kLeftClaw).hold);
  ASSERT_TRUE(rig.arm(kRightClaw).hold);
  EXPECT_NEAR(rig.position(kLoad).z, height, 0.1);
}

TEST(Grip, AHeldLoadDoesDamageAndIsLetGoWhenItIsRemoved) {
  GearRig rig = lifting(solid_box(1000));
  VehicleParams target = solid_box(500, {1, 1, 3});
  target.body.friction = 0;
  target.body.center_of_mass_height_m = rig.position(kLoad).z;
  target.damage = DamageParams{.harmless_mps = 0, .wrecked_at_mps = 10};
  const VehicleId victim = rig.add(target, {{-5.2, -2.3}});
  double speed = 0;
  rig.play(1.5, {.brake = 1, .arm_right = 1}, [&] {
    if (!rig.state(victim).chassis_touching || rig.speed(victim) < 0.01) speed = rig.speed(kLoad);
  });
  rig.play(1);
  EXPECT_NEAR(speed, 2.5, 0.2);
  // The load and its claw meet half their mass.
  EXPECT_NEAR(rig.damage(victim) * 10, 2.5 * 1060 / 1560, 0.5);
  rig.world.apply(Despawn{kLoad});
  rig.play(1);
  EXPECT_FALSE(rig.arm(kLeftClaw).hold);
  EXPECT_EQ(rig.arm(kLeftClaw).jaw, 0);
}

TEST(Claw, AStiffArmOnALightVehicleLeavesItStanding) {
  VehicleParams car = load_vehicle("sedan");
  car.arms = {{.pivot_m = {0, 0, 2},
               .rest_m = {0, 0, 4},
               .tool_mass_kg = 600,
               .natural_hz = 5,
               .strength = 10}};
  GearRig rig(car);
  rig.play(6);
  EXPECT_LT(rig.speed(), 0.05);
  EXPECT_LT(length(rig.position()), 0.6);
}

TEST(Claw, AStallInTheInputOpensNoClawAndFiresNoGun) {
  GearRig rig = lifting(solid_box(100));
  const Input down{.brake = 1, .fire = true, .grip = true, .arm_up = 1};
  rig.edit([&](VehicleState& crane) { crane.controls = down; });
  EXPECT_FALSE(released(down).fire || released(down).works_arm());
  rig.play(0.3, released(down));
  rig.play(0.3, down);
  EXPECT_TRUE(rig.arm(kLeftClaw).hold);
}

TEST(Claw, AnIdleCraneSleepsAndItsControlsWakeIt) {
  Level level = plane_level();
  level.sleep = true;
  GearRig rig(load_vehicle("crane"), level);
  rig.play(6);
  ASSERT_TRUE(rig.state().asleep);
  const Vec3 before = rig.tool_point(kLeftClaw);
  rig.play(0.4, {.brake = 1, .arm_up = 1});
  rig.play(2);
  EXPECT_NEAR(rig.tool_point(kLeftClaw).z - before.z, 0.4 * 2.5, 0.02);
}

}  // namespace
}  // namespace switchback
