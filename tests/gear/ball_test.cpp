// Spheres and restitution, against the mechanics of rigid bodies.
#include <gtest/gtest.h>

#include <cmath>

#include "common/core/random.h"
#include "tests/gear/game_rig.h"

namespace switchback {
namespace {

// The highest that its underside gets after the first bounce, as a share of the drop.
double rebound_share(const std::string& file, int tick_rate, double drop) {
  GameRig rig("", tick_rate);
  const VehicleId id = rig.spawn(file, {.lift = drop});
  const double rest = rig.body(id).position.z - drop;
  while (rig.body(id).velocity.z <= 0 && rig.seconds() < 5) rig.step();
  double top = 0;
  for (; rig.body(id).velocity.z > 0; rig.step()) top = rig.body(id).position.z;
  return (std::max(top, rig.body(id).position.z) - rest) / drop;
}

TEST(Ball, ReboundsToTheSquareOfItsRestitutionAtAnyTickRate) {
  for (const int rate : {30, 60, 120, 240}) {
    for (const double e : {0.3, 0.6, 0.9, 1.0}) {
      for (const double drop : {2.0, 10.0}) {
        EXPECT_NEAR(rebound_share(ball_file(1, e), rate, drop) / (e * e), 1, 0.03)
            << rate << " Hz, e = " << e << ", from " << drop << " m";
      }
    }
  }
}

TEST(Ball, ABoxBouncesAsHighAndByDefaultNothingDoes) {
  EXPECT_NEAR(rebound_share(loose_file("box", 1, 0.7), 60, 10), 0.49, 0.015);
  EXPECT_LT(rebound_share(ball_file(1, 0), 60, 10), 0.002);
}

TEST(Ball, ComesToRestAndSleeps) {
  GameRig rig;
  const VehicleId ball = rig.spawn(ball_file(1, 0.8), {.lift = 3});
  rig.run(12);
  EXPECT_TRUE(rig.state(ball).asleep);
  EXPECT_NEAR(rig.body(ball).position.z, 0.5, 0.005);
}

TEST(Ball, RollsDownASlopeAtFiveSeventhsOfGSinTheta) {
  for (const int rate : {30, 60, 240}) {
    for (const double diameter : {0.22, 3.0}) {
      GameRig rig("slope_deg = 15\ncell_m = 1", rate);
      const VehicleId ball = rig.spawn(ball_file(diameter, 0.6), {{0.3, 0.4}});
      rig.run(6);
      const BodyState& body = rig.body(ball);
      const double expected = 5.0 / 7 * kGravity * std::sin(radians(15)) * 6;
      EXPECT_NEAR(length(body.velocity) / expected, 1, 0.02) << rate << " Hz, " << diameter << " m";
      EXPECT_NEAR(length(body.angular_velocity) * diameter / 2 / expected, 1, 0.02);
      EXPECT_NEAR(body.position.y, 0.4, 0.01);
    }
  }
}

TEST(Ball, SlidesUntilItRollsAtFiveSeventhsOfItsSpeedAndGoesStraightOverSeams) {
  GameRig rig(
      "cell_m = 0.5\n[[solid]]\nshape = 'box'\nsize_m = [20, 20, 1]\nlift_m = -1\nat_m = [40, 20]");
  const VehicleId ball = rig.spawn(ball_file(1, 0.8));
  rig.world.apply(Push{ball, Vec3{12, 5, 0} * 10});
  for (; rig.seconds() < 10; rig.step())
    ASSERT_NEAR(rig.body(ball).position.z, 0.5, 0.003) << rig.seconds();
  EXPECT_NEAR(length(rig.body(ball).velocity), 13 * 5.0 / 7, 0.05);
  EXPECT_NEAR(rig.body(ball).position.y / rig.body(ball).position.x, 5.0 / 12, 1e-4);
}

TEST(Ball, RollingResistanceSlowsItByFiveSeventhsOfItsShareOfG) {
  GameRig rig;
  const VehicleId ball = rig.spawn("rolling_resistance = 0.05\n" + ball_file(1, 0));
  rig.world.apply(SetBody{ball, {}, {}, Vec3{5, 0, 0}, Vec3{0, 10, 0}});
  rig.run(5);
  EXPECT_NEAR(rig.body(ball).velocity.x, 5 - 5.0 / 7 * 0.05 * kGravity * 5, 0.03);
  rig.run(15);
  EXPECT_TRUE(rig.state(ball).asleep);
}

TEST(Ball, FallsNoFasterThanItsTerminalSpeed) {
  GameRig rig;
  const VehicleId ball = rig.spawn(ball_file(1, 0) + "drag_area_m2 = 0.4\n", {.lift = 1000});
  rig.run(15);
  EXPECT_NEAR(-rig.body(ball).velocity.z, std::sqrt(2 * 10 * kGravity / (1.225 * 0.4)), 0.2);
}

// A point at the middle of a sphere's surface leaves at u' = (5 u - 2 r w) / 7 once it rolls.
TEST(Ball, BackspinTurnsItAroundAsItBounces) {
  GameRig rig;
  const VehicleId ball = rig.spawn(ball_file(1, 0.8), {.lift = 5});
  rig.world.apply(SetBody{ball, {}, {}, Vec3{1, 0, 0}, Vec3{0, -12, 0}});
  rig.run(1.2);
  EXPECT_NEAR(rig.body(ball).velocity.x, (5 * 1 - 2 * 0.5 * 12) / 7.0, 0.02);
}

TEST(Ball, AHeavyVehicleSendsItOffAtOnePlusETimesItsSpeed) {
  for (const int rate : {30, 60, 240}) {
    for (const double speed : {5.0, 25.0}) {
      GameRig rig("", rate);
      const VehicleId ball = rig.spawn(ball_file(1.4, 0.6), {{8.1, 0}});
      const VehicleId car = rig.spawn(load_vehicle("sedan"), {.speed = speed});
      double before = 0;
      for (; length(rig.body(ball).velocity) < 1 && rig.seconds() < 3; rig.step())
        before = rig.body(car).velocity.x;
      EXPECT_NEAR(length(rig.body(ball).velocity) / (1.6 * before), 1, 0.05)
          << rate << " Hz, " << speed;
    }
  }
}

TEST(Ball, TwoTakeTheGreaterRestitutionAndKeepTheirMomentum) {
  GameRig rig;
  const VehicleId first = rig.spawn(ball_file(1, 0.2), {.speed = 10, .lift = 50});
  const VehicleId second = rig.spawn(ball_file(1, 0.8), {{3, 0}, 0, 0, 50});
  rig.run(1);
  EXPECT_NEAR(rig.body(first).velocity.x, 1, 0.01);
  EXPECT_NEAR(rig.body(second).velocity.x, 9, 0.01);
}

TEST(Ball, OneThatIsStruckPassesThroughNoOtherEither) {
  GameRig rig;
  const std::array balls{rig.spawn(ball_file(0.2, 0.5), {.speed = 40}),
                         rig.spawn(ball_file(0.2, 0.5), {{0.25, 0}}),
                         rig.spawn(ball_file(0.2, 0.5), {{0.55, 0}})};
  for (int tick = 0; tick < 60; ++tick) {
    rig.step();
    for (const std::size_t i : {0, 1})
      ASSERT_GT(rig.body(balls[i + 1]).position.x - rig.body(balls[i]).position.x, 0.15) << tick;
  }
}

TEST(Ball, AtAnySpeedItStaysInAClosedArena) {
  const auto stadium = std::make_shared<const Level>(load_level("stadium"));
  Random random(7);
  for (int shot = 0; shot < 40; ++shot) {
    GameRig rig(stadium, shot % 2 == 0 ? 30 : 60);
    const VehicleId ball = rig.spawn(ball_file(shot % 4 < 2 ? 0.22 : 3, 0.9), {.lift = 3});
    const Vec3 way{random.between(-1, 1), random.between(-1, 1), random.between(-0.5, 0.5)};
    rig.world.apply(SetBody{ball, {}, {}, normalized(way) * random.between(50, kMaxSpeed)});
    for (; rig.seconds() < 3; rig.step()) {
      const Vec3 at = absolute(rig.body(ball).position - kUp * 10);
      ASSERT_TRUE(at.x < 59 && at.y < 34 && at.z < 10)
          << "shot " << shot << " at " << rig.seconds();
    }
  }
}

TEST(Ball, AFastOnePassesThroughNoVehicleAndIsPressedThroughNoWall) {
  GameRig rig("[[solid]]\nshape = 'box'\nsize_m = [0.05, 30, 5]\nat_m = [60, 0]");
  const VehicleId truck = rig.spawn(load_vehicle("truck"), {{20, 30}, kPi / 2});
  const VehicleId shot = rig.spawn(ball_file(0.22, 0.5), {{0, 30}, 0, 400, 1.5});
  const VehicleId pressed = rig.spawn(ball_file(0.6, 0.5), {{59.5, 0}});
  rig.spawn(load_vehicle("sedan"), {{45, 0}, 0, 50});
  rig.run(0.2);
  EXPECT_LT(rig.body(shot).position.x, rig.body(truck).position.x);
  rig.run(2);
  EXPECT_LT(rig.body(pressed).position.x, 60);
}

}  // namespace
}  // namespace switchback
