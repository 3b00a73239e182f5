// The harpoon and its winch, and claws that hold a vehicle.
#include <gtest/gtest.h>

#include "common/ai/driver.h"
#include "proto/archive/state_hash.h"
#include "tests/gear/yard.h"

namespace switchback {
namespace {

constexpr VehicleId kTarget{2};

// Its near face is 1.4 m from the tip, and turned by `heading`.
Yard facing(const VehicleParams& target, const VehicleParams& crane = load_vehicle("crane"),
            double heading = 0) {
  Yard yard(crane);
  yard.add(target, {{6.5 + target.body.size_m.x / 2, 0}, heading});
  yard.select(kHarpoon);
  yard.play(1);
  return yard;
}

VehicleParams carcass(double mass = 2000) {
  VehicleParams params = lump(mass, {1.6, 1.6, 1.4});
  params.damage = DamageParams{.wrecked_at_mps = 50};
  return params;
}

// Moves the target forward until the harpoon is in, or it has gone 1.3 m.
bool stab(Yard& yard, float effort = 1) {
  const double from = yard.arm(kHarpoon).target[0];
  while (!yard.arm(kHarpoon).hold && yard.arm(kHarpoon).target[0] < from + 1.3) {
    yard.play(1.0 / 60, {.brake = 1, .arm_forward = effort});
  }
  yard.play(1);
  return yard.arm(kHarpoon).hold.has_value();
}

// Keeps the target this far ahead of the tool, which is a steady force.
void lean(Yard& yard, double lead, double seconds) {
  yard.play(seconds, kParked, [&] {
    if (!yard.arm(kHarpoon).hold) return;
    yard.shift_target(kHarpoon, widen(yard.arm(kHarpoon).place) + kForward * lead -
                                    widen(yard.arm(kHarpoon).target));
  });
}

// N/m, at the end of the shipped harpoon's curve of gains.
constexpr double kStiffness = 10 * 5 * square(2 * kPi * 3);

TEST(Harpoon, NeedsItsLeastSpeedAndAMarkedSurface) {
  Yard slow = facing(carcass());
  EXPECT_FALSE(stab(slow, 0.6));
  VehicleParams hard = carcass();
  hard.soft_parts[0].center_m.x = 0.5;
  Yard blunted = facing(hard);
  EXPECT_FALSE(stab(blunted));
  Yard quick = facing(carcass());
  EXPECT_TRUE(stab(quick, 0.8));
  slow.press(&Input::grip);
  EXPECT_TRUE(slow.arm(kHarpoon).hold) << "a thrust is quick enough";
}

TEST(Harpoon, StartsFromItsEnlargedTipAndLungesLinedUp) {
  Yard yard = facing(carcass(), load_vehicle("crane"), radians(25));
  while (!yard.arm(kHarpoon).hold && yard.time() < 5)
    yard.play(1.0 / 60, {.brake = 1, .arm_forward = 1});
  ASSERT_TRUE(yard.arm(kHarpoon).hold);
  EXPECT_GT(yard.hold_gap(kHarpoon), 0.25);
  yard.play(0.3);
  ASSERT_TRUE(yard.arm(kHarpoon).hold->seated);
  yard.play(1);
  EXPECT_NEAR(yard.body(kTarget).frame().to_local(yard.tool_point(kHarpoon)).x, -0.8 + 0.03, 0.01);
  EXPECT_NEAR(degrees(heading(tool_body(yard.body(), yard.arm(kHarpoon)).orientation)), 25, 0.5);
  EXPECT_EQ(yard.count(EventType::kStab), 1);
  EXPECT_NEAR(yard.damage(kTarget), 1500 / 2000.0 / 50, 1e-3);
}

TEST(Harpoon, GoesInAndComesOutAsFarAsTheForceBeatsEachCurve) {
  VehicleParams crane = load_vehicle("crane");
  crane.arms[kHarpoon].weary_strength = 1;
  crane.arms[kHarpoon].harpoon->push_n = {{0, 0}, {0.4, 8000}};
  crane.arms[kHarpoon].harpoon->pull_n = {{0, 9000}, {0.4, 1000}};
  Yard yard = facing(carcass(4000), crane);
  ASSERT_TRUE(stab(yard));
  // The implicit step takes this share of the spring's force.
  const double newton = square(1 + std::sqrt(kStiffness / 4005) / 60) / kStiffness;
  lean(yard, 5000 * newton, 4);
  EXPECT_NEAR(yard.arm(kHarpoon).hold->along, 0.25, 0.01);
  EXPECT_NEAR(yard.damage(kTarget), 1500 / 4000.0 / 50, 1e-3);
  lean(yard, 9500 * newton, 3);
  EXPECT_NEAR(yard.body(kTarget).frame().to_local(yard.tool_point(kHarpoon)).x, -0.8 + 0.4, 0.005);
  EXPECT_NEAR(yard.damage(kTarget), (1500 + 15'000) / 4000.0 / 50, 1e-3);
  lean(yard, -7000 * newton, 4);
  EXPECT_NEAR(yard.arm(kHarpoon).hold->along, 0.1, 0.01);
  lean(yard, 9500 * newton, 3);
  EXPECT_NEAR(yard.damage(kTarget), (1500 + 15'000) / 4000.0 / 50, 1e-3) << "only once";
  lean(yard, -10'500 * newton, 4);
  EXPECT_FALSE(yard.arm(kHarpoon).hold);
}

TEST(Harpoon, StunsItsTarget) {
  Yard yard = facing(load_vehicle("banger"));
  while (!yard.arm(kHarpoon).hold && yard.time() < 5)
    yard.play(1.0 / 60, {.brake = 1, .arm_forward = 1});
  yard.world.set_input(kTarget, {.throttle = 1});
  yard.play(1.4);
  EXPECT_LT(yard.speed(kTarget), 0.3);
  yard.play(1);
  EXPECT_GT(yard.speed(kTarget), 1);
}

TEST(Winch, ReelsInAtItsSpeedAndSlipsPastItsForce) {
  for (const double mass : {2000, 8000}) {
    Yard yard = facing(carcass(mass));
    ASSERT_TRUE(stab(yard));
    yard.press(&Input::grip);
    ASSERT_TRUE(yard.arm(kHarpoon).hold->winching);
    yard.play(7, {.throttle = -0.2, .arm_forward = 1});
    yard.play(3);
    const double out = yard.position(kTarget).x - yard.position().x;
    ASSERT_GT(out, 12);
    yard.play(1, {.brake = 1, .arm_forward = -1});
    const double from = yard.position(kTarget).x - yard.position().x;
    yard.play(4, {.brake = 1, .arm_forward = -1});
    // Friction is 12 kN of the first and 47 kN of the second, and the winch has 30.
    EXPECT_NEAR(from - (yard.position(kTarget).x - yard.position().x), mass < 5000 ? 4 * 1.5 : 0,
                0.15)
        << mass;
    yard.press(&Input::grip);
    yard.play(6);
    EXPECT_FALSE(yard.arm(kHarpoon).hold) << "released, the arm draws it out";
    EXPECT_LT(distance(widen(yard.arm(kHarpoon).place), widen(yard.arm(kHarpoon).target)), 0.05);
  }
}

// How far the 5 kg harpoon strays from its seat in a 2,000 kg load that the truck drags.
double jitter_with(double mass_shift) {
  VehicleParams crane = load_vehicle("crane");
  crane.arms[kHarpoon].mass_shift = mass_shift;
  Yard yard = facing(carcass(), crane);
  EXPECT_TRUE(stab(yard));
  yard.press(&Input::grip);
  double most = 0;
  const auto note = [&] { most = std::max(most, yard.hold_gap(kHarpoon)); };
  yard.play(6, {.throttle = -0.35}, note);
  yard.play(4, {.throttle = -0.35, .steer = 0.3}, note);
  EXPECT_LT(yard.position(kTarget).x, 0);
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
Yard grappling(int claws) {
  Yard yard(load_vehicle("crane"));
  yard.add(load_vehicle("banger"), {{-5.2, 0}, kPi / 2});
  yard.world.set_input(kTarget, kParked);
  yard.grab(kLeftClaw, yard.top_of(kTarget) + kLeft * 0.5);
  if (claws > 1) yard.grab(kRightClaw, yard.top_of(kTarget) - kLeft * 0.5);
  return yard;
}

TEST(Grapple, SqueezesADriverWhoDoesNothing) {
  Yard yard = grappling(1);
  ASSERT_EQ(yard.condition(kTarget).grapplers, 1);
  const double before = yard.damage(kTarget);
  yard.play(10);
  EXPECT_NEAR(yard.damage(kTarget) - before, 1500 * 10 / 1300.0 / 45, 0.01);
  EXPECT_TRUE(yard.arm(kLeftClaw).hold);
}

TEST(Grapple, ADriverStrugglesFreeAndTwoClawsTakeTwiceTheEffort) {
  for (const int claws : {1, 2}) {
    Yard yard = grappling(claws);
    ASSERT_EQ(yard.condition(kTarget).grapplers, claws);
    const double start = yard.time();
    float lock = 1;
    while (yard.condition(kTarget).grapplers > 0 && yard.time() < start + 30) {
      yard.world.set_input(kTarget, {.brake = 1, .steer = lock = -lock});
      yard.play(0.25);
    }
    // 8 a second toward 12 for each claw, while a tenth fades.
    EXPECT_NEAR(yard.time() - start, 1 / (8.0 / (12 * claws) - 0.1), 0.4) << claws;
    EXPECT_FALSE(yard.arm(kLeftClaw).hold || yard.arm(kRightClaw).hold);
  }
}

TEST(Grapple, AReleaseStaggersItAlongItsMotion) {
  Yard yard = grappling(1);
  yard.world.set_input(kTarget, {});
  yard.play(1, {.brake = 1, .arm_right = -1});
  yard.press(&Input::grip);
  yard.world.set_input(kTarget, {.brake = 1, .steer = 1});
  const Vec3 velocity = yard.body(kTarget).velocity;
  ASSERT_GT(velocity.y, 1.5);
  yard.play(0.8);
  EXPECT_GT(dot(yard.body(kTarget).velocity, normalized(velocity)), 0.8 * length(velocity))
      << "its controls are lost";
  yard.play(1);
  EXPECT_LT(yard.speed(kTarget), 0.1);
}

TEST(Grapple, AHeldTargetIsEasierToStabAndToPullFreeOf) {
  for (const bool held : {false, true}) {
    Yard yard = facing(carcass(6000));
    if (held) yard.grab(kLeftClaw, yard.top_of(kTarget));
    ASSERT_EQ(yard.arm(kLeftClaw).hold.has_value(), held);
    yard.select(kHarpoon);
    // Between the least speed and half of it.
    ASSERT_EQ(stab(yard, 0.5), held);
    if (!held) yard.press(&Input::grip);
    yard.play(1);
    lean(yard, 0.6, 3);
    ASSERT_NEAR(yard.arm(kHarpoon).hold->along, 0.4, 1e-3);
    // Between the resistance at full depth and half of it.
    lean(yard, -4500 / kStiffness, 4);
    EXPECT_EQ(yard.arm(kHarpoon).hold.has_value(), !held);
  }
}

TEST(Grapple, AnAiCraneHoldsTwoAtOnceAndAnAiDriverBreaksFree) {
  Level level = plane_level();
  level.arena = Arena{{500, 0}};  // so that it has nobody to run at
  Yard yard(load_vehicle("crane"), level);
  const VehicleId left = yard.add(load_vehicle("banger"), {{0, 4}});
  const VehicleId right = yard.add(load_vehicle("banger"), {{0, -4}});
  Driver operator_ai(1);
  operator_ai.brawl();
  while (yard.time() < 15 && !(yard.state().holds(left) && yard.state().holds(right))) {
    yard.play(1.0 / 60, operator_ai.drive(yard.world, Rig::kId));
  }
  ASSERT_TRUE(yard.state().holds(left) && yard.state().holds(right));
  Driver victim(2);
  yard.play(6, kParked, [&] { yard.world.set_input(left, victim.drive(yard.world, left)); });
  EXPECT_FALSE(yard.state().holds(left));
  EXPECT_TRUE(yard.state().holds(right));
}

TEST(ExactReplay, HoldsWithALoadInTheClawAndAHarpoonSet) {
  Yard yard = facing(carcass());
  const VehicleId block = yard.add(load_vehicle("block"), {{-5, 0.7}});
  const VehicleId far = yard.add(load_vehicle("crane"), {{200, 0}});
  yard.grab(kLeftClaw, yard.top_of(block));
  yard.reach_to(kLeftClaw, yard.tool_point(kLeftClaw) + kUp);
  yard.select(kHarpoon);
  ASSERT_TRUE(stab(yard));
  yard.press(&Input::grip);
  const auto input_at = [](Tick tick) {
    return Input{.throttle = -0.4,
                 .steer = tick % 120 < 60 ? 0.5F : -0.3F,
                 .arm_forward = tick % 90 < 45 ? 1.0F : -1.0F};
  };
  std::vector<WorldState> history{yard.world.state()};
  while (history.size() <= 300) {
    yard.step(input_at(yard.world.tick()));
    history.push_back(yard.world.state());
  }
  ASSERT_TRUE(yard.state().holds(block) && yard.state().holds(kTarget));
  for (const std::size_t from : {0, 77, 200}) {
    // In a world that has never seen them, and without the vehicle that is far away.
    World fresh(std::make_shared<const Level>(yard.world.level()));
    for (std::size_t model = 0; model < 4; ++model)
      fresh.add_model(yard.world.params(static_cast<ModelId>(model)));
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
