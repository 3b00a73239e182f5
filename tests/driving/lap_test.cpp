// Lap times, scenario L3, and racing in a pack.
#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <optional>
#include <variant>
#include <vector>

#include "common/ai/planar_geometry.h"
#include "common/content/load.h"
#include "tests/driving/driving_scenario.h"
#include "tests/support/process/files.h"

namespace switchback::driving_test {
namespace {

VehicleParams bmw() {
  return load_vehicle(
      shared_path("reference/bmw-320i.toml").value_or(source_path("docs/examples/bmw-320i.toml")));
}

std::vector<Route> real_tracks() {
  std::vector<Route> tracks;
  for (const std::string name : {"Monza", "Norisring", "IMS"}) {
    const std::optional<std::string> path = shared_path("data/tracks/" + name + ".csv");
    if (!path) continue;
    tracks.push_back(read_track(*path));
    tracks.back().name = name;
  }
  return tracks;
}

Level circuit(double friction = 1) {
  static const Level kCircuit = load_level("circuit");
  Level level = kCircuit;
  for (Surface& surface : level.surfaces) surface.friction *= friction;
  return level;
}

// Returns the time of the last lap.
double lap_cleanly(const Level& level, const VehicleParams& car, std::size_t laps,
                   int tick_rate = kDefaultTickRate) {
  DrivingScenario scenario(level, tick_rate);
  const DrivenVehicle& racer = scenario.enter_on_line(car);
  const bool finished = scenario.run(500.0 * static_cast<double>(laps),
                                     [&] { return racer.lap_ends.size() == laps; });
  EXPECT_TRUE(finished);
  EXPECT_EQ(scenario.resets, 0);
  EXPECT_EQ(scenario.collisions, 0);
  EXPECT_LT(racer.worst_excursion, 0);
  return finished && laps > 1 ? racer.lap_ends[laps - 1] - racer.lap_ends[laps - 2] : 1e9;
}

void expect_pace(const Route& track, double friction, std::size_t laps) {
  SCOPED_TRACE(track.name + " at friction " + std::to_string(friction));
  const double ideal = point_mass_lap(track, bmw(), friction);
  const double lap = lap_cleanly(level_with(track, friction), bmw(), laps);
  EXPECT_LT(lap, 1.15 * ideal);
  VehicleParams lossless = bmw();
  lossless.body.drag_area_m2 = 0;
  std::get<WheeledParams>(lossless.kind).tire.rolling_resistance = 0;
  const double least = point_mass_lap(track, lossless, friction);
  EXPECT_LT(lap, 1.15 * least);
  std::cout << track.name << ", friction " << friction << ": " << lap << " s against " << ideal
            << " s, or " << least << " s with no drag\n";
}

TEST(PointMass, OnACircleItGoesAsFastAsItsGripAllows) {
  Route circle{.closed = true};
  for (int i = 0; i < 360; ++i) circle.points.push_back(turned({40, 0}, radians(i)));
  EXPECT_NEAR(point_mass_lap(circle, bmw(), 1), 2 * kPi * std::sqrt(40 / (1.049 * kGravity)), 0.05);
}

TEST(Laps, RealTracksAreLappedWithinFifteenPercentOfAPointMass) {
  if (real_tracks().empty()) GTEST_SKIP() << "../shared is absent";
  for (const Route& track : real_tracks()) {
    for (const double friction : {1.0, 0.5}) expect_pace(track, friction, 2);
  }
}

TEST(Laps, SoIsTheCircuit) {
  const Route track = circuit().routes.front();
  for (const double friction : {1.0, 0.5}) {
    EXPECT_LT(lap_cleanly(circuit(friction), bmw(), 2),
              1.15 * point_mass_lap(track, bmw(), friction));
  }
}

TEST(Laps, NarrowHairpinsAreNeverMissed) {
  for (const double friction : {1.0, 0.5}) {
    lap_cleanly(level_with(hairpins(6, 6, 1), friction), bmw(), 1);
    lap_cleanly(level_with(mirrored(hairpins(12, 7, 2)), friction), bmw(), 1, 30);
  }
}

// Each straight ends in half a turn whose curvature grows steadily, so the car brakes as it turns.
Route tightening_bends(double min_radius) {
  const auto bend = static_cast<int>(2 * kPi * min_radius);  // m
  Route route{.closed = true, .width = 10};
  Vec2 at;
  for (const double side : {1.0, -1.0}) {
    for (int i = -500; i < bend; ++i) {
      at = at + turned({side, 0}, kPi * square(std::max(i, 0) / static_cast<double>(bend)));
      if (i % 5 == 0) route.points.push_back(at);
    }
  }
  return route;
}

TEST(Laps, ItBrakesInTimeForABendThatTightens) {
  VehicleParams tail_heavy = bmw();
  for (AxleParams& axle : std::get<WheeledParams>(tail_heavy.kind).axles) axle.x_m += 0.4;
  for (const double radius : {20.0, 40.0}) {
    for (const VehicleParams& car : {bmw(), tail_heavy}) {
      lap_cleanly(level_with(tightening_bends(radius)), car, 1);
    }
  }
}

TEST(Laps, BarriersAlongBothEdgesAreNotTouchedAndCostLittleTime) {
  const Route track = hairpins(15, 10, 3);
  Level walled = level_with(track);
  Mesh& mesh = walled.scenery;
  const auto count = static_cast<std::uint32_t>(track.points.size());
  for (const double side : {-5.5, 5.5}) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (std::uint32_t i = 0; i < count; ++i) {
      const Vec2 way = track.points[(i + 1) % count] - track.points[(i + count - 1) % count];
      const Vec2 at = track.points[i] + left_of(unit(way)) * side;
      mesh.vertices.insert(mesh.vertices.end(), {{at.x, at.y, 0}, {at.x, at.y, 1}});
      const std::uint32_t here = first + 2 * i;
      const std::uint32_t next = first + 2 * ((i + 1) % count);
      mesh.triangles.insert(mesh.triangles.end(),
                            {{{here, next, next + 1}}, {{here, next + 1, here + 1}}});
    }
  }
  EXPECT_LT(lap_cleanly(walled, bmw(), 2), 1.05 * lap_cleanly(level_with(track), bmw(), 2));
}

TEST(Laps, ACrossingMisleadsNobody) {
  Route eight{.closed = true};
  for (int i = 0; i < 360; i += 2) {
    eight.points.push_back({150 * std::cos(radians(i)), 40 * std::sin(radians(2 * i))});
  }
  lap_cleanly(level_with(eight), bmw(), 2);
}

TEST(Laps, ACarThatStartsFarOffAndFacingAwayJoinsWithNoReset) {
  const Route track = hairpins(15, 8, 5);
  for (const Vec2 start : {Vec2{-150, 40}, {50, -90}, {30, 240}}) {
    DrivingScenario scenario(level_with(track));
    DrivenVehicle& car = scenario.enter(bmw(), {start, 2.5});
    car.driver.race(scenario.atlas->race_line());
    scenario.run(70);
    EXPECT_EQ(scenario.resets, 0);
    EXPECT_LT(length(car.driver.debug_info().waypoint - scenario.place(car)), 1.5);
  }
}

// Free means upright and 10 m from where it was, under way.
bool is_free_in_ten_seconds(DrivingScenario& scenario, const DrivenVehicle& car) {
  const Vec2 start = scenario.place(car);
  return scenario.run(10, [&] {
    return length(scenario.place(car) - start) > 10 && scenario.speed(car) > 3 &&
           rotate(scenario.state(car).body.orientation, kUp).z > 0.9;
  });
}

TEST(Stuck, FacingAWallItIsFreeWithinTenSeconds) {
  for (const VehicleParams& params : {bmw(), load_vehicle("offroader"), load_vehicle("tank")}) {
    // The route runs along the wall, away from it, and through it.
    for (const Vec2 way : {Vec2{0, 1}, {0, -1}, {-1, 0}, {1, 0}}) {
      for (const double heading : {0.0, 0.3}) {
        SCOPED_TRACE(testing::Message()
                     << params.name << " " << way.x << "," << way.y << " " << heading);
        Level level = level_with({.points = {Vec2{-3, 0} - way * 50, Vec2{-3, 0} + way * 500}});
        add_block(level, {params.body.size_m.x / 2 + 0.9, 0}, {1, way.x > 0 ? 10.0 : 100.0});
        DrivingScenario scenario(level);
        DrivenVehicle& car = scenario.enter(params, {.heading = heading});
        car.driver.race(scenario.atlas->race_line());
        EXPECT_TRUE(is_free_in_ten_seconds(scenario, car));
        EXPECT_TRUE(scenario.run(15, [&] { return dot(scenario.place(car), way) > 40; }));
        EXPECT_EQ(scenario.resets, 0);
      }
    }
  }
}

TEST(Stuck, OnItsRoofOrSideItIsFreeWithinTenSeconds) {
  for (const VehicleParams& params :
       {bmw(), load_vehicle("sedan"), load_vehicle("truck"), load_vehicle("motorcycle")}) {
    for (const double roll : {kPi, kPi / 2}) {
      SCOPED_TRACE(params.name);
      DrivingScenario scenario(level_with({.points = {{0, 0}, {500, 0}}}));
      const DrivenVehicle& car = scenario.enter_on_line(params);
      VehicleState state = scenario.state(car);
      state.body.orientation = from_roll_pitch_yaw(roll, 0, 0);
      state.body.position.z = params.body.size_m.z - params.body.center_of_mass_height_m + 0.2;
      scenario.world.put(state);
      EXPECT_TRUE(is_free_in_ten_seconds(scenario, car));
      // Only a reset rights a car that has no flip assist.
      EXPECT_LE(scenario.resets, params.assists.flip ? 0 : 1);
    }
  }
}

// The first four on the grid are slow.
void race_sixteen(const Level& level, const VehicleParams& car, std::size_t laps) {
  DrivingScenario scenario(level);
  for (int i = 0; i < 16; ++i)
    scenario.enter_on_line(car, 8 + 6 * i, i % 2 == 0 ? -2 : 2, i < 4 ? 0.7 : 1);
  ASSERT_TRUE(scenario.run(300.0 * static_cast<double>(laps), [&] {
    return std::ranges::all_of(scenario.driven_vehicles, [&](const DrivenVehicle& one) {
      return one.lap_ends.size() >= laps;
    });
  }));
  EXPECT_EQ(scenario.resets, 0);
  EXPECT_LE(scenario.collisions, 8);
  double first_slow = 1e9;
  for (std::size_t i = 0; i < 4; ++i)
    first_slow = std::min(first_slow, scenario.driven_vehicles[i].lap_ends[laps - 1]);
  for (std::size_t i = 4; i < 16; ++i)
    EXPECT_LT(scenario.driven_vehicles[i].lap_ends[laps - 1], first_slow) << i;
}

TEST(Pack, SixteenSedansFinishThreeLapsAndTheFastOnesPassTheSlow) {
  race_sixteen(circuit(), load_vehicle("sedan"), 3);
}

TEST(Pack, WithNoRoomToPassItFollows) {
  DrivingScenario scenario(level_with(hairpins(15, 3, 4)));
  const DrivenVehicle& slow = scenario.enter_on_line(bmw(), 10, 0, 0.5);
  const DrivenVehicle& fast = scenario.enter_on_line(bmw(), 30);
  scenario.run(60);
  EXPECT_EQ(scenario.collisions, 0);
  EXPECT_NEAR(slow.traveled - fast.traveled, 12, 8);
}

TEST(Pack, AWreckOnTheLineIsPassedAtSpeed) {
  DrivingScenario scenario(level_with({.points = {{0, 0}, {3000, 0}}, .width = 12}));
  const DrivenVehicle& car = scenario.enter_on_line(bmw());
  scenario.park(bmw(), {{600, 0}, 1});
  ASSERT_TRUE(scenario.run(40, [&] { return scenario.place(car).x > 610; }));
  EXPECT_GT(scenario.speed(car), 25);
  EXPECT_EQ(scenario.collisions, 0);
}

TEST(DeepLaps, TenOfEachTrackOnFullAndHalfGripNeedNoReset) {
  for (const double friction : {1.0, 0.5}) {
    for (const Route& track : real_tracks()) expect_pace(track, friction, 10);
    lap_cleanly(circuit(friction), bmw(), 10);
  }
}

TEST(DeepLaps, MirroredAndReversedTracksAreLappedAsWell) {
  if (real_tracks().empty()) GTEST_SKIP() << "../shared is absent";
  for (const Route& track : real_tracks()) {
    for (const double friction : {1.0, 0.5}) {
      expect_pace(mirrored(track), friction, 2);
      expect_pace(reversed(track), friction, 2);
    }
  }
}

TEST(DeepLaps, EveryLandVehicleKeepsToTheRoad) {
  for (const std::string name :
       {"sedan", "offroader", "arcade", "truck", "motorcycle", "tank", "hovercraft"}) {
    for (const double friction : {1.0, 0.5}) {
      SCOPED_TRACE(name + " at friction " + std::to_string(friction));
      lap_cleanly(circuit(friction), load_vehicle(name), 2);
      for (const Route& track : real_tracks()) {
        if (name != "tank") lap_cleanly(level_with(track, friction), load_vehicle(name), 1);
      }
    }
  }
}

TEST(DeepPack, SixteenCarsWithNoAidsRaceEachTrack) {
  race_sixteen(circuit(0.5), bmw(), 3);
  for (const Route& track : real_tracks()) race_sixteen(level_with(track), bmw(), 3);
}

}  // namespace
}  // namespace switchback::driving_test
