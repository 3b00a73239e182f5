#include <gtest/gtest.h>

#include <cmath>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "common/level/rail_line.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

Route circle(double radius) {
  Route route{.name = "circle", .closed = true};
  for (int i = 0; i < 72; ++i) {
    route.points.push_back(Vec2{std::cos(radians(5.0 * i)), std::sin(radians(5.0 * i))} * radius);
  }
  return route;
}

Route straight() { return {.name = "straight", .points = {{-100, 0}, {100, 0}}}; }

Level with(const Route& route, Level level = plane_level()) {
  level.routes = {route};
  return level;
}

Rig on_rail(const VehicleParams& params, const Level& level, RailState rail, int tick_rate = 60) {
  const RailPoint start = RailLine(level.routes[0], rail.reverse).at(0);
  Rig rig(params, level,
          {start.to_the_right(rail.offset), std::atan2(start.tangent.y, start.tangent.x),
           std::min<double>(rail.speed, start.speed_limit)},
          tick_rate);
  rig.world.apply(PutOnRail{Rig::kId, rail});
  return rig;
}

TEST(Rail, KeepsItsLaneAtTheSpeedThatTheBendAllows) {
  for (const int rate : {30, 60, 240}) {
    for (const bool reverse : {false, true}) {
      Rig rig = on_rail(reference_car(), with(circle(48)),
                        {.reverse = reverse, .speed = 30, .offset = 2}, rate);
      rig.run(30, {}, [&] { ASSERT_NEAR(length(rig.position().xy()), reverse ? 46 : 50, 0.1); });
      ASSERT_TRUE(rig.state().rail);
      EXPECT_NEAR(rig.speed(), std::sqrt(kRailSideAcceleration * 48), 0.15);
      const WheelTelemetry wheel = rig.telemetry().wheels[0];
      EXPECT_NEAR(wheel.spin * wheel.radius, rig.speed(), 0.5);
      EXPECT_EQ(wheel.steer_angle > 0, reverse);
    }
  }
}

TEST(Rail, SlowsBeforeACornerAndCutsItByLittle) {
  const Route square{.name = "block",
                     .points = {{0, 0}, {0, 0}, {200, 0}, {200, 200}, {0, 200}, {0, 0}},
                     .closed = true};
  Rig rig = on_rail(reference_car(), with(square), {.speed = 15});
  Vec3 last = rig.body().velocity;
  double fastest = 0;
  double nearest = 1e9;
  rig.run(80, {}, [&] {
    ASSERT_LT(length((rig.body().velocity - last).xy()) * 60, 1.1 * kRailSideAcceleration);
    last = rig.body().velocity;
    fastest = std::max(fastest, rig.speed());
    nearest = std::min(nearest, length(rig.position().xy() - Vec2{200, 200}));
  });
  EXPECT_TRUE(rig.state().rail);
  EXPECT_NEAR(fastest, 15, 0.01);
  EXPECT_NEAR(nearest, 12 * std::sqrt(2) / 4, 0.1);  // the middle of the Bézier curve
}

TEST(Rail, EveryWheelFollowsHillsAndACamber) {
  Level level = cell_level(257, 1);
  for (int row = 0; row < 257; ++row) {
    for (int column = 0; column < 257; ++column) {
      level.terrain.heights[level.terrain.index(column, row)] =
          static_cast<float>(2 * std::sin(column / 12.0) + 0.1 * row);
    }
  }
  for (const char* name : {"sedan", "truck", "tank"}) {
    SCOPED_TRACE(name);
    Rig rig = on_rail(load_vehicle(name), with(straight(), level), {.speed = 10});
    rig.run(18, {}, [&] {
      for (const WheelTelemetry& wheel : rig.telemetry().wheels) {
        ASSERT_TRUE(wheel.on_ground);
        ASSERT_LT(wheel.compression, wheel.travel);
      }
      ASSERT_NEAR(rig.up().y, -0.1, 0.02);
    });
    EXPECT_NEAR(rig.position().x, 80, 1);
    EXPECT_NEAR(rig.position().y, 0, 0.02);
  }
}

TEST(Rail, AMotorcycleLeansIntoTheBend) {
  Rig rig = on_rail(load_vehicle("motorcycle"), with(circle(48)), {.speed = 10});
  rig.run(5);
  const Vec3 inward = normalized(Vec3{-rig.position().x, -rig.position().y, 0});
  EXPECT_NEAR(std::asin(dot(rig.up(), inward)), std::atan(100.0 / 48 / kGravity), radians(1));
}

TEST(Rail, AHitTurnsItIntoFullPhysicsAndKeepsMomentum) {
  Rig rig = on_rail(reference_car(), with(straight()), {.speed = 10});
  const VehicleId other = rig.add(reference_car(), {{-110, 0}, 0, 20});
  rig.edit([](VehicleState& state) { state.controls.clutch = 1; }, other);
  double before = 0;
  rig.run_until({}, 2, [&] {
    if (rig.state().rail) before = rig.speed() + rig.speed(other);
    return !rig.state().rail;
  });
  ASSERT_FALSE(rig.state().rail);
  rig.run(0.05);
  EXPECT_GT(rig.speed(), 14);
  EXPECT_NEAR(rig.speed() + rig.speed(other), before, 0.02 * before);
}

TEST(Rail, ANearMissLeavesItOnTheRail) {
  Rig rig = on_rail(reference_car(), with(straight()), {.speed = 10});
  rig.add(reference_car(), {{-80, reference_car().body.size_m.y + 0.05}});
  rig.run(4);
  EXPECT_TRUE(rig.state().rail);
}

TEST(Rail, BrakesWaitsAndGoesOn) {
  Rig rig = on_rail(reference_car(), with(straight()), {.speed = 12});
  const double height = rig.position().z;
  rig.run(5, {.brake = 1});
  EXPECT_NEAR(rig.position().x, -100 + 12.0 * 12 / (2 * 6), 0.2);
  EXPECT_NEAR(rig.position().z, height, 0.005);
  rig.run(3);
  EXPECT_TRUE(rig.state().rail);
  EXPECT_NEAR(rig.speed(), 3 * kRailAcceleration, 0.05);
}

TEST(Rail, LetsGoOfAVehicleThatIsDrivenOrAtItsEndOrOnNoRoute) {
  Rig driven = on_rail(reference_car(), with(straight()), {.speed = 10});
  driven.step({.throttle = 0.5});
  EXPECT_FALSE(driven.state().rail);

  Rig ended = on_rail(reference_car(), with(straight()), {.speed = 10});
  ended.run_until({}, 40, [&] { return !ended.state().rail; });
  EXPECT_NEAR(ended.position().x, 100, 0.1);
  EXPECT_LT(ended.speed(), 1.2);

  Rig lost = on_rail(reference_car(), with(straight()), {.route = 9, .segment = 999, .speed = 10});
  lost.step();
  EXPECT_FALSE(lost.state().rail);
}

TEST(Rail, ReplaysExactlyThroughAHit) {
  Rig rig = on_rail(reference_car(), with(circle(48)), {.speed = 10});
  rig.add(reference_car(), {{45, 18}});
  rig.run(0.5);
  Rig other(reference_car(), with(circle(48)));
  other.add(reference_car(), {});
  other.world.restore(rig.world.state());
  rig.run(3);
  other.run(3);
  EXPECT_FALSE(rig.state().rail);
  EXPECT_EQ(rig.world.state().vehicles, other.world.state().vehicles);
}

}  // namespace
}  // namespace switchback
