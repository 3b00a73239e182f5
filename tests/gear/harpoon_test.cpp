// The harpoon and its winch, and claws that hold a vehicle.
#include <gtest/gtest.h>

#include "common/ai/driver.h"
#include "proto/archive/state_hash.h"
#include "tests/gear/gear_rig.h"

namespace switchback {
namespace {

constexpr VehicleId kTarget{2};

// Its near face is 1.4 m from the tip, and turned by `heading`.
GearRig facing(const VehicleParams& target, const VehicleParams& crane = load_vehicle("crane"),
               double heading = 0) {
  GearRig rig(crane);
  rig.add(target, {{6.5 + target.body.size_m.x / 2, 0}, heading});
  rig.select(kHarpoon);
  rig.play(1);
  return rig;
}

VehicleParams soft_target(double mass = 2000) {
  VehicleParams params = solid_box(mass, {1.6, 1.6, 1.4});
  params.damage = DamageParams{.wrecked_at_mps = 50};
  return params;
}

// Moves the target forward until the harpoon is in, or it has gone 1.3 m.
bool stab(GearRig& rig, float effort = 1) {
  const double from = rig.arm(kHarpoon).target[0];
  while (!rig.arm(kHarpoon).hold && rig.arm(kHarpoon).target[0] < from + 1.3) {
    rig.play(1.0 / 60, {.brake = 1, .arm_forward = effort});
  }
  rig.play(1);
  return rig.arm(kHarpoon).hold.has_value();
}

// Keeps the target this far ahead of the tool, which is a steady force.
void lean(GearRig& rig, double lead, double seconds) {
  rig.play(seconds, kParked, [&] {
    if (!rig.arm(kHarpoon).hold) return;
    rig.shift_target(kHarpoon, widen(rig.arm(kHarpoon).place) + kForward * lead -
                                   widen(rig.arm(kHarpoon).target));
  });
}

// N/m, at the end of the shipped harpoon's curve of gains.
constexpr double kStiffness = 10 * 5 * square(2 * kPi * 3);

TEST(Harpoon, NeedsItsLeastSpeedAndAMarkedSurface) {
  GearRig slow = facing(soft_target());
  EXPECT_FALSE(stab(slow, 0.6));
  VehicleParams hard = soft_target();
  hard.soft_parts[0].center_m.x = 0.5;
  GearRig blunted = facing(hard);
  EXPECT_FALSE(stab(blunted));
  GearRig quick = facing(soft_target());
  EXPECT_TRUE(stab(quick, 0.8));
  slow.press(&Input::grip);
  EXPECT_TRUE(slow.arm(kHarpoon).hold) << "a thrust is quick enough";
}

TEST(Harpoon, StartsFromItsEnlargedTipAndLungesLinedUp) {
  GearRig rig = facing(soft_target(), load_vehicle("crane"), radians(25));
  while (!rig.arm(kHarpoon).hold && rig.time() < 5)
    rig.play(1.0 / 60, {.brake = 1, .arm_forward = 1});
  ASSERT_TRUE(rig.arm(kHarpoon).hold);
  EXPECT_GT(rig.hold_gap(kHarpoon), 0.25);
  rig.play(0.3);
  ASSERT_TRUE(rig.arm(kHarpoon).hold->seated);
  rig.play(1);
  EXPECT_NEAR(rig.body(kTarget).frame().to_local(rig.tool_point(kHarpoon)).x, -0.8 + 0.03, 0.01);
  EXPECT_NEAR(degrees(heading(tool_body(rig.body(), rig.arm(kHarpoon)).orientation)), 25, 0.5);
  EXPECT_EQ(rig.count(EventType::kStab), 1);
  EXPECT_NEAR(rig.damage(kTarget), 1500 / 2000.0 / 50, 1e-3);
}

TEST(Harpoon, GoesInAndComesOutAsFarAsTheForceBeatsEachCurve) {
  VehicleParams crane = load_vehicle("crane");
  crane.arms[kHarpoon].weary_strength = 1;
  crane.arms[kHarpoon].harpoon->push_n = {{0, 0}, {0.4, 8000}};
  crane.arms[kHarpoon].harpoon->pull_n = {{0, 9000}, {0.4, 1000}};
  GearRig rig = facing(soft_target(4000), crane);
  ASSERT_TRUE(stab(rig));
  // The implicit step takes this share of the spring's force.
  const double newton = square(1 + std::sqrt(kStiffness / 4005) / 60) / kStiffness;
  lean(rig, 5000 * newton, 4);
  EXPECT_NEAR(rig.arm(kHarpoon).hold->along, 0.25, 0.01);
  EXPECT_NEAR(rig.damage(kTarget), 1500 / 4000.0 / 50, 1e-3);
  lean(rig, 9500 * newton, 3);
  EXPECT_NEAR(rig.body(kTarget).frame().to_local(rig.tool_point(kHarpoon)).x, -0.8 + 0.4, 0.005);
  EXPECT_NEAR(rig.damage(kTarget), (1500 + 15'000) / 4000.0 / 50, 1e-3);
  lean(rig, -7000 * newton, 4);
  EXPECT_NEAR(rig.arm(kHarpoon).hold->along, 0.1, 0.01);
  lean(rig, 9500 * newton, 3);
  EXPECT_NEAR(rig.damage(kTarget), (1500 + 15'000) / 4000.0 / 50, 1e-3) << "only once";
  lean(rig, -10'500 * newton, 4);
  EXPECT_FALSE(rig.arm(kHarpoon).hold);
}

TEST(Harpoon, StunsItsTarget) {
  GearRig rig = facing(load_vehicle("banger"));
  while (!rig.arm(kHarpoon).hold && rig.time() < 5)
    rig.play(1.0 / 60, {.brake = 1, .arm_forward = 1});
  rig.world.set_input(kTarget, {.throttle = 1});
  rig.play(1.4);
  EXPECT_LT(rig.speed(kTarget), 0.3);
  rig.play(1);
  EXPECT_GT(rig.speed(kTarget), 1);
}

TEST(Winch, ReelsInAtItsSpeedAndSlipsPastItsForce) {
  for (const double mass : {2000, 8000}) {
    GearRig rig = facing(soft_target(mass));
    ASSERT_TRUE(stab(rig));
    rig.press(&Input::grip);
    ASSERT_TRUE(rig.arm(kHarpoon).hold->winching);
    rig.play(7, {.throttle = -0.2, .arm_forward = 1});
    rig.play(3);
    const double out = rig.position(kTarget).x - rig.position().x;
    ASSERT_GT(out, 12);
    rig.play(1, {.brake = 1, .arm_forward = -1});
    const double from = rig.position(kTarget).x - rig.position().x;
    rig.play(4, {.brake = 1, .arm_forward = -1});
    // Friction is 12 kN of the first and 47 kN of the second, and the winch has 30.
    EXPECT_NEAR(from - (rig.position(kTarget).x - rig.position().x), mass < 5000 ? 4 * 1.5 : 0,
                0.15)
        << mass;
    rig.press(&Input::grip);
    rig.play(6);
    EXPECT_FALSE(rig.arm(kHarpoon).hold) << "released, the arm draws it out";
    EXPECT_LT(distance(widen(rig.arm(kHarpoon).place), widen(rig.arm(kHarpoon).target)), 0.05);
  }
}

// How far the 5 kg harpoon strays from its seat in a 2,000 kg load that the truck drags.
double jitter_with(double mass_shift) {
  VehicleParams crane = load_vehicle("crane");
  crane.arms[kHarpoon].mass_shift = mass_shift;
  GearRig rig = facing(soft_target(), crane);
  EXPECT_TRUE(stab(rig));
  rig.press(&Input::grip);
  double most = 0;
  const auto note = [&] { most = std::max(most, rig.hold_gap(kHarpoon)); };
  rig.play(6, {.throttle = -0.35}, note);
  rig.play(4, {.throttle = -0.35, .steer = 0.3}, note);
  EXPECT_LT(rig.position(kTarget).x, 0);
  return most;
}

TEST(Winch, ALightLinkJittersUnderACentimeterOnlyWithMassShifting) {
  const double with = jitter_with(0.5);
  const double without = jitter_with(0);
  RecordProperty("jitter", std::to_string(with) + " " + std::to_string(without));
  EXPECT_LT(with, 0.01);
  EXPECT_GT(without, 0.01);
}

// The banger stands across the crane's tail.
GearRig grappling(int claws) {
  GearRig rig(load_vehicle("crane"));
  rig.add(load_vehicle("banger"), {{-5.2, 0}, kPi / 2});
  rig.world.set_input(kTarget, kParked);
  rig.grab(kLeftClaw, rig.top_of(kTarget) + kLeft * 0.5);
  if (claws > 1) rig.grab(kRightClaw, rig.top_of(kTarget) - kLeft * 0.5);
  return rig;
}

TEST(Grapple, SqueezesADriverWhoDoesNothing) {
  GearRig rig = grappling(1);
  ASSERT_EQ(rig.condition(kTarget).grapplers, 1);
  const double before = rig.damage(kTarget);
  rig.play(10);
  EXPECT_NEAR(rig.damage(kTarget) - before, 1500 * 10 / 1300.0 / 45, 0.01);
  EXPECT_TRUE(rig.arm(kLeftClaw).hold);
}

TEST(Grapple, ADriverStrugglesFreeAndTwoClawsTakeTwiceTheEffort) {
  for (const int claws : {1, 2}) {
    GearRig rig = grappling(claws);
    ASSERT_EQ(rig.condition(kTarget).grapplers, claws);
    const double start = rig.time();
    float lock = 1;
    while (rig.condition(kTarget).grapplers > 0 && rig.time() < start + 30) {
      rig.world.set_input(kTarget, {.brake = 1, .steer = lock = -lock});
      rig.play(0.25);
    }
    // 8 a second toward 12 for each claw, while a tenth fades.
    EXPECT_NEAR(rig.time() - start, 1 / (8.0 / (12 * claws) - 0.1), 0.4) << claws;
    EXPECT_FALSE(rig.arm(kLeftClaw).hold || rig.arm(kRightClaw).hold);
  }
}

TEST(Grapple, AReleaseStaggersItAlongItsMotion) {
  GearRig rig = grappling(1);
  rig.world.set_input(kTarget, {});
  rig.play(1, {.brake = 1, .arm_right = -1});
  rig.press(&Input::grip);
  rig.world.set_input(kTarget, {.brake = 1, .steer = 1});
  const Vec3 velocity = rig.body(kTarget).velocity;
  ASSERT_GT(velocity.y, 1.5);
  rig.play(0.8);
  EXPECT_GT(dot(rig.body(kTarget).velocity, normalized(velocity)), 0.8 * length(velocity))
      << "its controls are lost";
  rig.play(1);
  EXPECT_LT(rig.speed(kTarget), 0.1);
}

TEST(Grapple, AHeldTargetIsEasierToStabAndToPullFreeOf) {
  for (const bool held : {false, true}) {
    GearRig rig = facing(soft_target(6000));
    if (held) rig.grab(kLeftClaw, rig.top_of(kTarget));
    ASSERT_EQ(rig.arm(kLeftClaw).hold.has_value(), held);
    rig.select(kHarpoon);
    // Between the least speed and half of it.
    ASSERT_EQ(stab(rig, 0.5), held);
    if (!held) rig.press(&Input::grip);
    rig.play(1);
    lean(rig, 0.6, 3);
    ASSERT_NEAR(rig.arm(kHarpoon).hold->along, 0.4, 1e-3);
    // Between the resistance at full depth and half of it.
    lean(rig, -4500 / kStiffness, 4);
    EXPECT_EQ(rig.arm(kHarpoon).hold.has_value(), !held);
  }
}

TEST(Grapple, AnAiCraneHoldsTwoAtOnceAndAnAiDriverBreaksFree) {
  GearRig rig(load_vehicle("crane"));
  const VehicleId left = rig.add(load_vehicle("banger"), {{0, 4}});
  const VehicleId right = rig.add(load_vehicle("banger"), {{0, -4}});
  Driver operator_ai(1);
  operator_ai.attack(Area{{500, 0}, 40});  // so that it has nobody to run at
  while (rig.time() < 15 && !(rig.state().holds(left) && rig.state().holds(right))) {
    rig.play(1.0 / 60, operator_ai.drive(rig.world, Rig::kId));
  }
  ASSERT_TRUE(rig.state().holds(left) && rig.state().holds(right));
  Driver victim(2);
  rig.play(6, kParked, [&] { rig.world.set_input(left, victim.drive(rig.world, left)); });
  EXPECT_FALSE(rig.state().holds(left));
  EXPECT_TRUE(rig.state().holds(right));
}

TEST(ExactReplay, HoldsWithALoadInTheClawAndAHarpoonSet) {
  GearRig rig = facing(soft_target());
  const VehicleId block = rig.add(load_vehicle("block"), {{-5, 0.7}});
  const VehicleId far = rig.add(load_vehicle("crane"), {{200, 0}});
  rig.grab(kLeftClaw, rig.top_of(block));
  rig.reach_to(kLeftClaw, rig.tool_point(kLeftClaw) + kUp);
  rig.select(kHarpoon);
  ASSERT_TRUE(stab(rig));
  rig.press(&Input::grip);
  const auto input_at = [](Tick tick) {
    return Input{.throttle = -0.4,
                 .steer = tick % 120 < 60 ? 0.5F : -0.3F,
                 .arm_forward = tick % 90 < 45 ? 1.0F : -1.0F};
  };
  std::vector<WorldState> history{rig.world.state()};
  while (history.size() <= 300) {
    rig.step(input_at(rig.world.tick()));
    history.push_back(rig.world.state());
  }
  ASSERT_TRUE(rig.state().holds(block) && rig.state().holds(kTarget));
  for (const std::size_t from : {0, 77, 200}) {
    // In a world that has never seen them, and without the vehicle that is far away.
    World fresh(std::make_shared<const Level>(rig.world.level()));
    for (std::size_t model = 0; model < 4; ++model)
      fresh.add_model(rig.world.params(static_cast<ModelId>(model)));
    fresh.restore(history[from]);
    fresh.apply(Despawn{far});
    for (std::size_t tick = from + 1; tick < history.size(); ++tick) {
      fresh.set_input(Rig::kId, input_at(fresh.tick()));
      fresh.step();
      for (const VehicleState& vehicle : fresh.state().vehicles) {
        ASSERT_EQ(state_hash(vehicle), state_hash(*history[tick].find(vehicle.id)))
            << from << " to " << tick;
      }
    }
  }
}

}  // namespace
}  // namespace switchback
