// One behavior at a time: turning circles, planned speed, probes, recovery, and every kind.
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "common/ai/driving_line.h"
#include "common/ai/planar_geometry.h"
#include "common/content/load.h"
#include "tests/driving/driving_scenario.h"

namespace switchback::driving_test {
namespace {

using Path = std::vector<Vec2>;

const VehicleParams& sedan() {
  static const VehicleParams kSedan = load_vehicle("sedan");
  return kSedan;
}

Route circle(double radius) {
  Route route{.closed = true, .width = 2};
  for (int i = 0; i < 200; ++i) route.points.push_back(turned({0, -radius}, i * kPi / 100));
  return route;
}

Route straight() { return {.points = {{0, 0}, {3000, 0}}}; }

TEST(Drivers, KeepTheLevelThatTheyMappedUntilTheyDriveOnAnother) {
  Driver driver(RoamBehavior::kCruise, 1);
  std::weak_ptr<const Level> mapped;
  for (int round = 0; round < 2; ++round) {
    DrivingScenario scenario(plain());
    driver.drive(scenario.world, scenario.park(sedan(), {}));
    EXPECT_TRUE(mapped.expired());
    mapped = scenario.world.shared_level();
  }
  EXPECT_FALSE(mapped.expired());
}

TEST(TurningCircles, FollowAckermannAtRestAndGripAtSpeed) {
  DrivingScenario scenario(plain(0.5));
  const DrivenVehicle& slow = scenario.enter(sedan());
  const DrivenVehicle& fast = scenario.enter(sedan(), {.at = {0, 100}, .speed = 30});
  scenario.run(0.01);
  const double radius = 2.75 / std::tan(radians(35));
  const auto& [left, right] = slow.driver.debug_info().circles;
  EXPECT_NEAR(left.radius, radius, 0.01);
  EXPECT_LT(length(left.center - Vec2{-1.43, radius}), 0.01);
  EXPECT_LT(length(right.center - Vec2{-1.43, -radius}), 0.01);
  EXPECT_NEAR(fast.driver.debug_info().circles[0].radius, 30 * 30 / (1.1 * 0.5 * kGravity), 1);
}

TEST(TurningCircles, ATargetInsideOneOrBehindIsReachedByReversingOnOppositeLock) {
  for (const Vec2 target : {Vec2{0, 4}, {0, -4}, {-30, 10}, {-30, -10}}) {
    DrivingScenario scenario(plain());
    DrivenVehicle& car = scenario.enter(sedan());
    car.driver.follow(Path{target}, {.arrive_within = 1});
    ASSERT_TRUE(scenario.run(2, [&] { return scenario.speed(car) < -1; }));
    EXPECT_TRUE(car.driver.debug_info().reversing);
    EXPECT_EQ(scenario.state(car).controls.steer, sign(target.y));
    ASSERT_TRUE(scenario.run(5, [&] { return !car.driver.debug_info().reversing; }));
    for (const TurningCircle& one : car.driver.debug_info().circles)
      EXPECT_FALSE(one.holds(target));
    EXPECT_TRUE(scenario.run_to_arrival(car, 12));
    EXPECT_LT(length(scenario.place(car) - target), 1);
  }
}

TEST(Path, EachWaypointIsPassedInTurnWithNoReversing) {
  DrivingScenario scenario(plain());
  DrivenVehicle& car = scenario.enter(sedan());
  const Path path{{60, 0}, {60, 50}, {110, 80}, {30, 110}};
  car.driver.follow(path);
  for (const Vec2 waypoint : path) {
    ASSERT_TRUE(scenario.run(15, [&] { return length(scenario.place(car) - waypoint) < 20; }));
    EXPECT_EQ(car.driver.debug_info().waypoint, waypoint);
    ASSERT_TRUE(scenario.run(8, [&] {
      EXPECT_FALSE(car.driver.debug_info().reversing);
      return length(scenario.place(car) - waypoint) < 3;
    }));
  }
}

TEST(Path, EveryKindFollowsOneThatStartsBehindItAndStaysAtTheEnd) {
  const Path path{{-50, 10}, {-60, 80}, {10, 90}};
  for (const std::string name : {"sedan", "offroader", "arcade", "truck", "motorcycle", "tank",
                                 "hovercraft", "helicopter", "boat", "barge"}) {
    SCOPED_TRACE(name);
    const bool floats = name == "boat" || name == "barge";
    Level level = plain();
    if (floats) level.waters = {{.size = {1000, 1000}, .height = 3}};
    DrivingScenario scenario(level);
    DrivenVehicle& one = scenario.enter(load_vehicle(name));
    one.driver.follow(path);
    const double radius = scenario.world.spec(scenario.state(one).model).radius;
    const double near = floats ? 2 * radius : 3;
    EXPECT_TRUE(scenario.run(80, [&] { return length(scenario.place(one) - path[1]) < near + 3; }));
    EXPECT_TRUE(scenario.run_to_arrival(one, 80));
    scenario.run(5);
    EXPECT_LT(length(scenario.place(one) - path.back()), near);
    EXPECT_LT(length(scenario.state(one).body.velocity), 0.3);
    EXPECT_LT(scenario.state(one).body.position.z, floats ? 4 : 2);
    EXPECT_EQ(scenario.resets, 0);
  }
}

TEST(Path, ACarWithATrailerTurnsAboutWithoutReversing) {
  for (const Vec2 target : {Vec2{-40, 5}, {0, 4}}) {
    DrivingScenario scenario(plain());
    DrivenVehicle& car = scenario.enter(sedan());
    const VehicleId trailer = scenario.park(load_vehicle("trailer"), {{-4.8, 0}});
    scenario.world.apply(Tow{trailer, {car.id}});
    car.driver.follow(Path{target}, {.arrive_within = 2});
    EXPECT_TRUE(scenario.run(30, [&] {
      EXPECT_GT(scenario.speed(car), -0.3);
      return car.driver.status() == OrderStatus::kArrived;
    }));
    EXPECT_EQ(scenario.world.find(trailer)->tow.tug, car.id);
    EXPECT_EQ(scenario.collisions, 0);
  }
}

TEST(Path, AManualGearboxIsShifted) {
  VehicleParams manual = sedan();
  std::get<WheeledParams>(manual.kind).gearbox->automatic = false;
  DrivingScenario scenario(plain());
  DrivenVehicle& car = scenario.enter(manual);
  car.driver.follow(Path{{600, 0}}, {.top_speed = 40});
  // Second gear ends at 30 m/s.
  EXPECT_TRUE(scenario.run(20, [&] { return scenario.speed(car) > 36; }));
  EXPECT_TRUE(scenario.run_to_arrival(car, 20));
  EXPECT_LE(std::get<WheeledState>(scenario.state(car).kind).powertrain.gear, 2);
}

TEST(Hold, ItStopsOnASlopeAndPressesNothingOnTakingOver) {
  Level level = plain();
  level.terrain = plane_grid({1000, 1000}, -0.3);
  DrivingScenario scenario(level);
  const DrivenVehicle& car = scenario.enter(sedan(), {.speed = 15});
  scenario.world.set_input(car.id, {.flip = 3, .reset = 7, .hitch = 2});
  scenario.world.step();
  scenario.run(8);
  const Vec2 stopped = scenario.place(car);
  scenario.run(5);
  EXPECT_LT(length(scenario.place(car) - stopped), 0.01);
  EXPECT_EQ(scenario.resets, 0);
  EXPECT_EQ(scenario.state(car).controls.hitch, 2);
}

TEST(Attack, ItRamsAVehicleInItsAreaAndWaitsWhileItIsOutside) {
  for (const bool inside : {true, false}) {
    DrivingScenario scenario(plain());
    const VehicleParams banger = load_vehicle("banger");
    DrivenVehicle& attacker = scenario.enter(banger);
    scenario.park(banger, {.at = {30, 0}});
    attacker.driver.attack({.center = {inside ? 15.0 : 60.0, 0}, .radius = 40});
    EXPECT_EQ(scenario.run(10, [&] { return scenario.collisions > 0; }), inside);
    EXPECT_EQ(length(scenario.place(attacker)) > 1, inside);
  }
}

TEST(SpeedPlan, ABendIsTakenJustUnderWhatTireAndSurfaceAllow) {
  for (const double friction : {0.25, 1.0}) {
    // The road is a solid, on ground that grips differently.
    Level level = level_with(circle(60), 0.6);
    level.surfaces.push_back({.friction = friction});
    add_block(level, {}, {200, 200}, -1.98);
    for (MeshTriangle& triangle : level.scenery.triangles) triangle.surface = 1;
    DrivingScenario scenario(level);
    const DrivenVehicle& car = scenario.enter_on_line(sedan());
    scenario.run(25);
    const double limit = std::sqrt(1.1 * friction * kGravity * 60);
    EXPECT_GT(scenario.speed(car), 0.88 * limit);
    EXPECT_LT(scenario.speed(car), limit);
    EXPECT_LT(car.worst_excursion, 0.5);
  }
}

TEST(SpeedPlan, BrakingStartsSoonerOnLessGrip) {
  for (const double friction : {0.3, 1.0}) {
    DrivingScenario scenario(plain(friction));
    DrivenVehicle& car = scenario.enter(sedan(), {.speed = 30});
    car.driver.follow(Path{{700, 0}}, {.top_speed = 30});
    ASSERT_TRUE(scenario.run(30, [&] { return scenario.speed(car) < 29; }));
    const double shortest = 30 * 30 / (2 * 1.2 * friction * kGravity);
    EXPECT_GT(700 - scenario.place(car).x, shortest);
    EXPECT_LT(700 - scenario.place(car).x, 3 * shortest);
    EXPECT_TRUE(scenario.run(30, [&] { return scenario.speed(car) < 0.1; }));
    EXPECT_NEAR(scenario.place(car).x, 700, 3);
  }
}

TEST(SpeedPlan, ItBrakesForIceThatItHasNotReachedYet) {
  Level level = plain(0.2);
  level.surfaces.push_back({.friction = 1});
  add_block(level, {300, 0}, {680, 40}, -1.99);  // a dry road that ends 60 m short of the goal
  for (MeshTriangle& triangle : level.scenery.triangles) triangle.surface = 1;
  DrivingScenario scenario(level);
  DrivenVehicle& car = scenario.enter(sedan(), {.speed = 30});
  car.driver.follow(Path{{700, 0}}, {.top_speed = 30});
  ASSERT_TRUE(scenario.run(60, [&] { return scenario.speed(car) < 0.1; }));
  EXPECT_NEAR(scenario.place(car).x, 700, 3);
}

TEST(SpeedPlan, ItSlowsForACrest) {
  Level level = plain();
  add_block(level, {100, 0}, {400, 40}, 18);
  add_block(level, {350, 0}, {100, 40}, 18);
  for (Vec3& vertex : level.scenery.vertices) vertex.z -= vertex.x > 350 ? 20 : 0;
  DrivingScenario scenario(level);
  DrivenVehicle& car = scenario.enter(sedan(), {.speed = 30}, {.probes = false});
  car.driver.follow(Path{{900, 0}}, {.top_speed = 30});
  ASSERT_TRUE(scenario.run(10, [&] { return scenario.place(car).x > 150; }));
  EXPECT_GT(scenario.speed(car), 29);
  ASSERT_TRUE(scenario.run(10, [&] { return scenario.place(car).x > 300; }));
  EXPECT_LT(scenario.speed(car), 22);
}

TEST(Spline, TheLookAheadAndTheProbesGrowWithSpeed) {
  double last_look = 0;
  double last_probe = 0;
  for (const double speed : {0, 15, 30}) {
    DrivingScenario scenario(level_with(straight()));
    DrivenVehicle& car = scenario.enter(sedan(), {.speed = speed});
    car.driver.race(scenario.atlas->race_line());
    scenario.run(0.01);
    const DriverDebugInfo& debug_info = car.driver.debug_info();
    const double probe =
        distance(debug_info.probes[0].points.front(), debug_info.probes[0].points.back());
    EXPECT_GT(debug_info.look_ahead.x, 1.5 * last_look);
    EXPECT_GT(probe, 1.5 * last_probe);
    EXPECT_GT(probe, square(speed) / (2 * 1.2 * kGravity));
    last_look = debug_info.look_ahead.x;
    last_probe = probe;
  }
}

TEST(Spline, TheNearestPlaceOnAHundredThousandPointsIsThatOfAFullSearch) {
  Route spiral;
  for (std::size_t i = 0; i < kMaxRoutePoints; ++i) {
    const double turns = std::sqrt(static_cast<double>(i) + 100) / 8;
    spiral.points.push_back(turned({40 * turns, 0}, 2 * kPi * turns));
  }
  const DrivingLine line(spiral);
  for (const Vec2 place : {Vec2{3, 4}, {700, -300}, {-5000, 100}}) {
    double least = 1e9;
    for (int along = 0; along < line.length(); ++along) {
      least = std::min(least, length(line.at(along).at - place));
    }
    EXPECT_NEAR(length(line.at(line.nearest(place, {})).at - place), least, 0.1);
  }
}

TEST(Spline, RoutesOfNoLengthOrThatDoubleBackAreHarmless) {
  for (const bool closed : {false, true}) {
    for (const Path& points : {Path{{5, 5}, {5, 5}}, Path{{0, 0}, {40, 0}, {40, 0}, {0, 0}}}) {
      DrivingScenario scenario(plain());
      DrivenVehicle& car = scenario.enter(sedan());
      car.driver.race(
          std::make_shared<const DrivingLine>(Route{.points = points, .closed = closed}));
      scenario.run(20);
      EXPECT_LT(length(scenario.place(car)), 60);
    }
  }
}

TEST(ObstacleProbes, TheyStartAtTheCornersAndSpreadByTheAngle) {
  DrivingScenario scenario(plain());
  DrivenVehicle& car = scenario.enter(sedan(), {}, {.probe_angle_deg = 25});
  car.driver.follow(Path{{100, 0}});
  scenario.run(0.01);
  const Box& chassis = scenario.world.spec(scenario.state(car).model).chassis;
  for (std::size_t i = 0; i < 4; ++i) {
    const auto& points = car.driver.debug_info().probes[i].points;
    const Vec2 corner{i < 2 ? chassis.max.x : chassis.min.x,
                      i % 2 == 0 ? chassis.max.y : chassis.min.y};
    EXPECT_LT(length(points[0].xy() - corner), 0.01);
    const Vec3 way = points.back() - points[1];
    EXPECT_NEAR(degrees(std::atan2(way.y * sign(corner.y), way.x * sign(corner.x))), 25, 0.1);
  }
}

TEST(ObstacleProbes, TheNearerTheHitTheHarderItSteersAway) {
  for (const double side : {1, -1}) {
    double last = 0;
    for (const double range : {18, 16, 14}) {
      Level level = plain();
      add_block(level, {range, 1.5 * side}, {1, 2});
      DrivingScenario scenario(level);
      DrivenVehicle& car = scenario.enter(sedan(), {.speed = 10});
      car.driver.follow(Path{{100, 0}});
      scenario.run(0.01);
      EXPECT_GT(side * scenario.state(car).controls.steer, last + 0.01);
      last = side * scenario.state(car).controls.steer;
    }
  }
}

TEST(ObstacleProbes, OnlyWithThemIsABlockAPoleOrATruckPassedUntouched) {
  for (const int obstacle : {0, 1, 2}) {
    for (const bool probes : {true, false}) {
      Level level = plain();
      if (obstacle < 2) add_block(level, {50, 0}, obstacle == 0 ? Vec2{4, 10} : Vec2{0.2, 0.2});
      DrivingScenario scenario(level);
      DrivenVehicle& car = scenario.enter(sedan(), {}, {.probes = probes});
      if (obstacle == 2) scenario.park(load_vehicle("truck"), {{50, 0}, 0.5});
      car.driver.follow(Path{{100, 0}});
      const bool arrived = scenario.run_to_arrival(car, 15);
      EXPECT_EQ(arrived && scenario.collisions == 0, probes) << obstacle;
    }
  }
}

TEST(ObstacleProbes, ARacerPassesABlockOnItsLineAndIgnoresABridge) {
  Level level = level_with(straight());
  add_block(level, {100, 0}, {6, 30}, 3);
  add_block(level, {300, 0}, {2, 3});
  DrivingScenario scenario(level);
  const DrivenVehicle& car = scenario.enter_on_line(sedan());
  ASSERT_TRUE(scenario.run(10, [&] { return scenario.place(car).x > 110; }));
  EXPECT_NEAR(scenario.place(car).y, 0, 0.05);
  ASSERT_TRUE(scenario.run(20, [&] { return scenario.place(car).x > 500; }));
  EXPECT_NEAR(scenario.place(car).y, 0, 0.5);
  EXPECT_EQ(scenario.collisions, 0);
}

TEST(ObstacleProbes, TheRearOnesStopItReversingIntoAWall) {
  for (const bool probes : {true, false}) {
    Level level = plain();
    add_block(level, {-5, 0}, {1, 8});
    DrivingScenario scenario(level);
    DrivenVehicle& car = scenario.enter(sedan(), {}, {.probes = probes});
    car.driver.follow(Path{{-25, 25}});
    bool touched = false;
    EXPECT_TRUE(scenario.run(30, [&] {
      touched = touched || scenario.state(car).chassis_touching;
      return car.driver.status() == OrderStatus::kArrived;
    }));
    EXPECT_EQ(touched, !probes);
  }
}

TEST(ObstacleProbes, TheRearOnesSteerItsTailAway) {
  for (const double side : {1, -1}) {
    double last = 1;  // full lock, which swings the tail toward the block
    for (const double range : {5.8, 5.2, 4.6}) {
      Level level = plain();
      add_block(level, {-range, -1.5 * side}, {1, 2});
      DrivingScenario scenario(level);
      DrivenVehicle& car = scenario.enter(sedan());
      car.driver.follow(Path{{-25, 25 * side}});
      ASSERT_TRUE(scenario.run(3, [&] { return car.driver.debug_info().reversing; }));
      EXPECT_LT(side * scenario.state(car).controls.steer, last - 0.01);
      last = side * scenario.state(car).controls.steer;
    }
  }
}

TEST(StuckRecovery, ItDoesNotReverseOffABrink) {
  Level level = plain();
  add_block(level, {46, 0}, {100, 100}, 8);
  DrivingScenario scenario(level);
  DrivenVehicle& car = scenario.enter(sedan());
  car.driver.follow(Path{{-1.5, 30}});
  EXPECT_TRUE(scenario.run_to_arrival(car, 20));
  EXPECT_GT(scenario.state(car).body.position.z, 10);
}

TEST(Path, ATruckSetsOffUphillOnFullLock) {
  Level level = plain(0.6);
  level.terrain = plane_grid({1000, 1000}, 0.2);
  DrivingScenario scenario(level);
  DrivenVehicle& truck = scenario.enter(load_vehicle("truck"));
  truck.driver.follow(Path{{7, 6}}, {.top_speed = 1});
  EXPECT_TRUE(scenario.run_to_arrival(truck, 20));
}

TEST(StuckRecovery, ACarThatIsHeldByWhatItCannotSeeBacksOut) {
  Level level = plain();
  add_block(level, {2.9, 0}, {1, 2});
  DrivingScenario scenario(level);
  DrivenVehicle& car = scenario.enter(sedan(), {}, {.probes = false});
  car.driver.follow(Path{{60, 0}});
  EXPECT_TRUE(scenario.run(4, [&] { return scenario.speed(car) < -1; }));
  EXPECT_TRUE(scenario.run_to_arrival(car, 30));
  EXPECT_EQ(scenario.resets, 0);
}

TEST(StuckRecovery, ACarThatIsWalledInSaysSoAndAsksForAResetOnlyIfItMay) {
  for (const bool may_reset : {false, true}) {
    Level level = plain();
    for (const double side : {-1, 1}) {
      add_block(level, {4 * side, 0}, {1, 6});
      add_block(level, {0, 2 * side}, {9, 1});
    }
    DrivingScenario scenario(level);
    DrivenVehicle& car = scenario.enter(sedan(), {}, {.may_reset = may_reset});
    car.driver.follow(Path{{60, 0}});
    EXPECT_TRUE(scenario.run(20, [&] { return car.driver.status() == OrderStatus::kBlocked; }));
    scenario.run(15);
    EXPECT_EQ(scenario.resets > 0, may_reset);
  }
}

}  // namespace
}  // namespace switchback::driving_test
