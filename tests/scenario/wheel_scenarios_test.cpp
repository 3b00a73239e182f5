// Failures that users of other vehicle systems report, each with the answer that
// mechanics gives.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

constexpr Input kBrake{.brake = 1};
constexpr Input kFullThrottle{.throttle = 1};

// REF stretched, on evenly spaced axles.
VehicleParams with_axles(int count) {
  VehicleParams car = reference_car();
  if (count == 2) return car;
  std::vector<AxleParams>& axles = wheeled(car).axles;
  axles.resize(static_cast<std::size_t>(count), axles.back());
  for (int i = 0; i < count; ++i)
    axles[static_cast<std::size_t>(i)].x_m = 0.6 * (count - 1) - 1.3 * i;
  car.body.mass_kg *= count / 2.0;
  car.body.size_m.x = 1.3 * count + 1;
  car.body.inertia_kgm2.reset();
  return car;
}

std::vector<VehicleParams> every_car() {
  std::vector cars{reference_car()};
  for (const char* name : {"sedan", "offroader", "arcade", "truck"}) {
    cars.push_back(load_vehicle(name));
    cars.back().assists = {};
  }
  return cars;
}

double time_to_hundred(Rig& rig) {
  return rig.run_until(kFullThrottle, 60, [&] { return rig.speed() >= kHundredKmh; });
}

TEST(SlopeHolding, BrakedCarHoldsOnSlopes) {
  for (const VehicleParams& car : every_car()) {
    for (const double slope : {5, 20}) {
      for (int heading = 0; heading < 360; heading += 45) {
        Rig rig(car, plane_level(1, slope), {.heading = radians(heading)});
        rig.run(3, kBrake);
        const Vec3 start = rig.position();
        rig.run(60, kBrake);
        EXPECT_LT(distance(rig.position(), start), 0.001) << car.name << slope << "° " << heading;
      }
    }
  }
}

TEST(SlopeHolding, BrakedCarSlidesDownIce) {
  const double expected = kGravity * (std::sin(radians(20)) - 0.3 * std::cos(radians(20)));
  for (int heading = 0; heading < 360; heading += 45) {
    Rig rig(reference_car(), plane_level(0.3, 20), {.heading = radians(heading)});
    rig.run(2, kBrake);
    const double early = rig.speed();
    rig.run(4, kBrake);
    EXPECT_NEAR((rig.speed() - early) / 4, expected, 0.05 * expected) << heading;
  }
}

TEST(AtRest, NothingShakesAtRest) {
  std::vector cars = every_car();
  cars.push_back(with_axles(3));
  cars.push_back(with_axles(5));
  for (const VehicleParams& car : cars) {
    for (const float brake : {0.0F, 1.0F}) {
      Rig rig(car, plane_level(), {.heading = 0.6});
      rig.hold(0.02);
      rig.run(6, {.brake = brake});
      double fastest = 0;
      rig.run(5, {.brake = brake}, [&] {
        fastest = std::max({fastest, rig.speed(), length(rig.body().angular_velocity)});
      });
      EXPECT_LT(fastest, 0.001) << car.name << " " << car.body.mass_kg << " brake " << brake;
    }
  }
}

TEST(AtRest, AxlesCarryTheirShareOfTheWeight) {
  Rig rig(reference_car());
  rig.run(3);
  const auto wheels = rig.telemetry().wheels;
  EXPECT_NEAR(wheels[0].load + wheels[1].load, 5918, 59);
  EXPECT_NEAR(wheels[2].load + wheels[3].load, 4807, 48);
  EXPECT_NEAR(rig.position().z, 0.575, 1e-4);
}

TEST(SpringRates, SpringRatesAreRealUnits) {
  for (const auto& [added, compression] : {std::pair{0.0, 0.121}, {200.0, 0.143}}) {
    VehicleParams car = reference_car();
    car.body.mass_kg += added;
    Rig rig(car);
    rig.hold(0.05);
    rig.run(5);
    EXPECT_NEAR(rig.telemetry().wheels[0].compression, compression, 0.002);
    EXPECT_NEAR(rig.telemetry().wheels[1].compression, compression, 0.002);
  }
}

TEST(BrakingDistance, BrakingDistanceIsTheSameOnEveryHeading) {
  for (const double friction : {1.0, 0.3}) {
    const double expected = square(kHundredKmh) / (2 * friction * kGravity);
    for (const double heading : {0.0, 0.001, 37.0, 90.0, 180.0, 251.0}) {
      Rig rig(reference_car(), plane_level(friction), {{}, radians(heading), kHundredKmh});
      EXPECT_NEAR(rig.stop(), expected, 0.03 * expected) << friction << " " << heading;
    }
  }
}

// With weight moving to the driven axle, a = μ g (a / L) / (1 - μ h / L) = 1.41 m/s² at most.
TEST(Launch, LaunchIsLimitedByGrip) {
  for (const double heading : {0.0, 2.0}) {
    Rig rig(reference_car(), plane_level(0.3), {.heading = heading});
    rig.run(1, kFullThrottle);
    EXPECT_GT(rig.body().forward_speed(), 1.25);
    EXPECT_LT(rig.body().forward_speed(), 1.43);
  }
}

void expect_same_at_every_rate(const std::function<double(int)>& measure) {
  std::vector<double> results;
  for (const int rate : {30, 45, 60, 120, 240}) results.push_back(measure(rate));
  const auto [least, most] = std::ranges::minmax(results);
  EXPECT_GT(least, 0);
  EXPECT_LT(most / least, 1.03) << testing::PrintToString(results);
}

TEST(TickRate, ADropCompressesTheSameAtEveryTickRate) {
  // From 0.2 m above the rest height, and from where the tires hang 0.2 m above the ground.
  for (const double lift : {0.2, 0.321}) {
    expect_same_at_every_rate([&](int rate) {
      Rig rig(reference_car(), plane_level(), {}, rate);
      rig.hold(lift);
      double peak = 0;
      rig.run(1, {}, [&] { peak = std::max(peak, rig.telemetry().wheels[0].compression); });
      return peak;
    });
  }
}

TEST(TickRate, AccelerationBrakingAndCoastingAreTheSameAtEveryTickRate) {
  for (const VehicleParams& car : {reference_car(), example_vehicle("bmw-320i")}) {
    expect_same_at_every_rate([&](int rate) {
      Rig rig(car, plane_level(), {}, rate);
      return time_to_hundred(rig);
    });
    expect_same_at_every_rate(
        [&](int rate) { return Rig(car, plane_level(), {.speed = kHundredKmh}, rate).stop(); });
  }
  VehicleParams car = reference_car();
  car.body.drag_area_m2 = 0.7;
  expect_same_at_every_rate([&](int rate) {
    Rig rig(car, plane_level(), {.speed = kHundredKmh}, rate);
    rig.run(30);
    return rig.speed();
  });
}

TEST(Seams, SeamsCauseNoHop) {
  Level cells = cell_level(257, 1);
  // Slabs that meet flush, lying a little above the terrain; and one that is level with it.
  Level slabs = plane_level();
  for (int i = -6; i < 6; ++i) {
    add_box(slabs.scenery, {{20.0 * i, -0.7, -1}, {20.0 * i + 20, 120, 0.5}});
    add_box(slabs.scenery, {{20.0 * i, -120, -1}, {20.0 * i + 20, -0.7, 0.5}});
  }
  Level join = cells;
  add_box(join.scenery, {{10, -50, -1}, {40, 50, 0}});
  add_box(join.scenery, {{-50, 10, -1}, {5, 40, 0}});
  for (const Level* level : {&cells, &slabs, &join}) {
    for (const double heading : {0.0, 0.4, 45.0, 90.0, 143.0}) {
      Rig rig(reference_car(), *level, {{0.1, -0.007}, radians(heading), 40});
      const Input declutched{.clutch = 1};
      rig.run(2.5, declutched, [&] {
        ASSERT_LT(std::abs(rig.body().velocity.z), 0.01) << heading;
        const auto wheels = rig.telemetry().wheels;
        ASSERT_NEAR(wheels[1].load, 5918 / 2.0, 29) << heading;
        ASSERT_NEAR(wheels[2].load, 4807 / 2.0, 24) << heading;
      });
    }
  }
}

// Runs a crash, in which the energy may never pass what it started with.
void crash(Rig& rig, double seconds, const std::function<void()>& check) {
  const double start = rig.energy();
  double last = start;
  rig.run(seconds, {}, [&] {
    const double now = rig.energy();
    ASSERT_LE(now, start * (1 + 1e-6));
    ASSERT_LE(now, last + 1e-3 * start);
    last = now;
    check();
  });
}

TEST(Tunneling, NothingPassesThroughAThinWall) {
  Level level = plane_level();
  add_box(level.scenery, {{0, -100, -1}, {0.1, 100, 30}});
  for (int i = 0; i < 100; ++i) {
    Rig rig(reference_car(), level, {{-10 - i / 60.0, 0.01 * i}, radians(i % 5 * 10), 100});
    crash(rig, 0.6, [&] { ASSERT_LT(rig.position().x, -0.5) << i; });
  }
}

TEST(Tunneling, NothingPassesThroughARamp) {
  const double slope = std::tan(radians(30));
  Level mesh = plane_level();
  add_box(mesh.scenery, Box::around({0.025, 0, -0.0433}, {200, 60, 0.05}),
          from_roll_pitch_yaw(0, radians(-30), 0));
  Level terrain = cell_level(129, 2);
  for (int row = 0; row < 129; ++row) {
    for (int column = 64; column < 129; ++column) {
      terrain.terrain.heights[terrain.terrain.index(column, row)] =
          static_cast<float>(2 * (column - 64) * slope);
    }
  }
  for (const Level* level : {&mesh, &terrain}) {
    for (int i = 0; i < 100; ++i) {
      Rig rig(reference_car(), *level, {{-10 - i / 60.0, 0.01 * i}, 0, 100});
      crash(rig, 0.6, [&] {
        ASSERT_GT(rig.position().z, std::max(0.0, rig.position().x * slope) + 0.2) << i;
      });
    }
  }
}

TEST(Tunneling, CarsDoNotPassThroughEachOther) {
  const VehicleParams car = reference_car();
  for (int i = 0; i < 100; ++i) {
    Rig rig(car, plane_level(), {{-10 - i / 50.0, 0}, 0, 60});
    const VehicleId other = rig.add(car, {{10, 0.004 * i}, kPi, 60});
    crash(rig, 0.3, [&] { ASSERT_GT(distance(rig.position(), rig.position(other)), 1.5) << i; });
    EXPECT_LT(rig.position().x, rig.position(other).x) << i;
  }
}

TEST(Tunneling, CarsThatPassCloselyDoNotTouch) {
  const VehicleParams car = reference_car();
  for (int i = 0; i < 40; ++i) {
    Rig rig(car, plane_level(), {{-10 - i / 20.0, 0}, 0, 60});
    rig.add(car, {{10, car.body.size_m.y + 0.01}, kPi, 60});
    rig.run(0.4, {}, [&] { ASSERT_FALSE(rig.state().chassis_touching) << i; });
  }
}

TEST(MovingGround, BrakedCarRidesMovingGround) {
  // The deck's top speed is pi × travel / period.
  Mover deck{.origin = {0, 0, 1}, .travel = {400 / kPi, 0, 0}, .period = 40};
  Mover turntable{.origin = {0, 0, 1}, .spin = 0.5};
  for (Mover* mover : {&deck, &turntable}) {
    add_box(mover->mesh, Box::around({}, {15, 15, 0.2}));
    Level level = plane_level();
    level.sleep = true;
    level.movers = {*mover};
    for (const double heading : {0.0, 1.0, kPi / 2}) {
      Rig rig(reference_car(), level, {{5, 0}, heading});
      const auto tire_on_deck = [&] {
        const Frame frame = mover->pose_at(rig.time()).frame();
        return frame.to_local(
            rig.body().frame().to_world(rig.telemetry().wheels[0].hub - kUp * 0.344));
      };
      rig.run(10, kBrake);
      const Vec3 tire_start = tire_on_deck();
      // The body leans as the deck speeds up and slows, so its tire is what is watched.
      rig.run(60, kBrake,
              [&] { ASSERT_LT(distance(tire_on_deck(), tire_start), 0.01) << heading; });
    }
  }
}

TEST(FarFromOrigin, DrivingIsTheSameEightKilometersOut) {
  VehicleParams car = reference_car();
  wheeled(car).gearbox->automatic = false;
  Level level = plane_level(1, 0, 16384);
  level.sleep = true;
  const Vec3 far{8000, -8000, 0};
  const auto compare = [&](double speed, const Input& input, double seconds) {
    Rig here(car, level, {{}, 2, speed});
    Rig there(car, level, {far.xy(), 2, speed});
    there.run(seconds, input, [&] {
      here.step(input);
      ASSERT_LT(distance(there.position() - far, here.position()), 0.01);
    });
    return length((there.position() - far).xy());
  };
  EXPECT_LT(compare(0, {}, 10), 0.001);
  EXPECT_NEAR(compare(kHundredKmh, kBrake, 5), 39.3, 1.2);
  EXPECT_NEAR(compare(0.05, {.shift_down = 1}, 60), 3.0, 0.09);
}

TEST(Acceleration, MoreTorqueIsNeverSlowerAndNeverHuntsGears) {
  for (const double friction : {1.0, 0.5}) {
    double best = Box::kFar;
    for (const double torque : {200, 500, 2000}) {
      VehicleParams car = reference_car();
      wheeled(car).drivetrain.traction_control = true;
      for (Vec2& point : wheeled(car).engine->torque_rpm_nm) point.y *= torque / 174;
      Rig rig(car, plane_level(friction));
      int gear = 1;
      const double time = rig.run_until(kFullThrottle, 60, [&] {
        EXPECT_GE(rig.telemetry().gear, gear) << torque;
        gear = rig.telemetry().gear;
        return rig.speed() >= kHundredKmh;
      });
      EXPECT_LT(time, 1.05 * std::min(best, 20.0)) << torque << " N·m on " << friction;
      best = std::min(best, time);
    }
  }
}

TEST(Cornering, RearAxleFollowsTheAckermannCircle) {
  for (const double steer : {-1, 1}) {
    Rig rig(reference_car());
    for (int i = 0; i < 600; ++i) rig.step(rig.cruise(1.4, steer));
    const Vec3 rear_axle = rig.body().frame().to_world({-1.423, 0, 0});
    const double radius = length(rig.body().velocity_at(rear_axle)) / rig.body().angular_velocity.z;
    EXPECT_NEAR(radius, -steer * 2.579 / std::tan(radians(35)), 0.11);
  }
}

// A driver holds a 50 m circle and creeps up on the limit.
TEST(Cornering, CornersAtMostOfOneG) {
  constexpr double kRadius = 50;
  Rig rig(reference_car(), plane_level(), {{0, -kRadius}, 0, 15});
  std::vector<double> gs;
  double trim = 0;
  while (std::abs(length(rig.position().xy()) - kRadius) < 1 && rig.time() < 200) {
    const BodyState& body = rig.body();
    const double radius = length(body.position.xy());
    const double outward = dot(body.velocity.xy(), body.position.xy()) / radius;
    const double bend = 1 / kRadius + (2 * (radius - kRadius) + 3 * outward) / square(rig.speed());
    const double yaw_short = bend * rig.speed() - body.angular_velocity.z;
    trim += 0.002 * yaw_short;
    const double angle = 2.579 * bend + 0.5 * yaw_short + trim;
    rig.step(rig.cruise(15 + 0.06 * rig.time(), -angle / radians(35)));
    gs.push_back(square(rig.speed()) / radius / kGravity);
  }
  double held = 0;
  for (auto from = gs.begin(); from + 300 <= gs.end(); from += 10) {
    held = std::max(held, *std::min_element(from, from + 300));
  }
  EXPECT_GT(held, 0.75);
  EXPECT_LT(held, 1.0);
}

}  // namespace
}  // namespace switchback
