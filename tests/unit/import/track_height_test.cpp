// Imported tracks with hills, banking and bridges, and racing on them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/core/random.h"
#include "common/level/racetrack.h"
#include "server/modes/race/placement.h"
#include "server/modes/race/race_values.h"
#include "tests/modes/match_session.h"
#include "tests/unit/import/import_fixture.h"
#include "tests/unit/import/track_files.h"

namespace switchback::importer {
namespace {

using testing::HasSubstr;

class TrackHeights : public ImportFixture<add_track_options> {
 protected:
  Level from(const std::string& text, const std::string& options = "") {
    return run(folder.write("track", text), options);
  }
};

World world_of(const Level& level) { return World(std::make_shared<const Level>(level)); }

// Across the whole road, the floor is the strip, and there is room for a truck over it.
void expect_clear_road(const Level& level) {
  const World world = world_of(level);
  const Racetrack track(level.routes.at(0));
  for (int along = 0; along < track.length(); along += 2) {
    const TrackPoint middle = track.point_at(along);
    for (const double offset : {-5.5, 0.0, 5.5}) {
      const Position at = middle.beside(offset);
      const double floor = world.ground_height(at).value();
      ASSERT_NEAR(floor, middle.height.value(), 0.1) << along;
      ASSERT_LT(level.terrain.height_at(at), floor - 0.2) << along;
      ASSERT_FALSE(world.cast({at.x, at.y, floor + 0.1}, {at.x, at.y, floor + 4.3})) << along;
    }
  }
}

TEST_F(TrackHeights, SixteenRaceAHillyFigureEightWithNoResetAndNoneBrakesAtTheBridge) {
  const Level level = from(as_gpx(hilly_eight()));
  expect_clear_road(level);
  MatchSession session(level, racing(16, 3));
  double slowest = 100;
  session.observe = [&] {
    for (const VehicleState& car : session.world().state().vehicles) {
      if (length(car.body.position.xy() - Vec2{-300, 0}) > 25) continue;
      slowest = std::min(slowest, car.body.forward_speed());
    }
  };
  ASSERT_TRUE(session.finish_races(1, 260));
  const RaceResult race = session.results<RaceResult>().at(0);
  ASSERT_EQ(race.racers.size(), 16);
  for (const RacerResult& racer : race.racers)
    EXPECT_EQ(std::pair(racer.laps, racer.resets), std::pair(3, 0));
  EXPECT_GT(slowest, 22);
}

TEST_F(TrackHeights, AFlatCrossingBecomesABridgeUnlessThatIsTurnedOff) {
  TrackPath path = hilly_eight();
  for (Vec3& point : path) point.z = 0;
  for (const char* options : {"", "--bare"}) expect_clear_road(from(as_csv(path), options));
  EXPECT_THAT(assumed, HasSubstr("on a bridge"));
  const World level_crossing = world_of(from(as_csv(path), "--no-bridges"));
  for (const double side : {-1, 1})
    EXPECT_FALSE(level_crossing.cast({-30, side * -25.2, 0.3}, {30, side * 25.2, 0.3}))
        << "no barrier is in the way";
}

TEST_F(TrackHeights, ACrossingAtFiveDegreesBecomesABridge) {
  expect_clear_road(from(as_csv(path_around(400, [](double angle) {
    return Vec3{500 * std::cos(angle),
                -std::sin(2 * angle) * (12 + 100 * std::abs(std::cos(angle))),
                1.2 * std::sin(angle)};
  }))));
}

TEST_F(TrackHeights, TwoPassesOfOneRoadHaveOneHeight) {
  // Out and back, 4 m apart, around a loop at the far end. The way back is logged 2 m higher.
  TrackPath path;
  for (int x = 0; x < 590; x += 5) path.push_back({1.0 * x, -2, 0});
  for (int i = -20; i <= 20; ++i)
    path.push_back({640 + 40 * std::cos(0.13 * i), 40 * std::sin(0.13 * i), 1 + i / 20.0});
  for (int x = 585; x > 100; x -= 5) path.push_back({1.0 * x, 2, 2});
  const Route route = from(as_csv(path), "--open").routes.at(0);
  for (std::size_t i = 0; i < route.points.size(); ++i) {
    if (route.points[i].x < 50 || route.points[i].x > 550) continue;
    ASSERT_NEAR(route.heights[i], 2, 0.05);
  }
}

TEST_F(TrackHeights, AResetAtTheCrossingKeepsItsLevelAndTheAiDrivesOnFromThere) {
  const Level level = from(as_csv(hilly_eight()));
  const Racetrack track(level.routes[0], level.course.value().checkpoints);
  for (const auto& [share, height] : {std::pair{0.25, 96}, {0.75, 104}}) {
    MatchSession session(level, {.ai = 1});
    session.run(0.1);
    const VehicleId car = session.match.opponents().all().front().vehicle;
    const double station = share * track.length();
    session.authority.apply(
        Respawn{car, place_on_track(session.world(), track, session.truth(car), station)});
    EXPECT_NEAR(session.truth(car).body.position.z, height + 0.5, 0.2);
    session.run(8);
    EXPECT_NEAR(track.nearest(session.place(car), 0, track.length()).station, station + 90, 40);
  }
}

TEST_F(TrackHeights, TrafficKeepsItsSpeedOverAndUnderTheBridge) {
  from(as_csv(hilly_eight()));
  const std::string traffic =
      "[[traffic]]\nvehicle = 'sedan'\nroute = 'track'\ncount = 12\nspeed_mps = 12\n";
  const Level level = load_level(folder.write("out/level.toml", level_text() + traffic));
  MatchSession session(level, {});
  session.run(10);
  // They are evenly spaced, so each meets another at the crossing.
  int passes = 0;
  session.observe = [&] {
    for (const VehicleState& car : session.world().state().vehicles) {
      ASSERT_TRUE(car.rail);
      if (length(car.body.position.xy()) > 30) continue;
      ASSERT_GT(length(car.body.velocity), 11.5);
      ++passes;
    }
  };
  session.run(30);
  EXPECT_GT(passes, 1000);
}

TEST_F(TrackHeights, BankingLeansIntoTheBendWhateverItsSignAndUnit) {
  const TrackPath ring =
      path_around(90, [](double angle) { return Vec3{std::cos(angle), std::sin(angle), 0}; });
  const auto table = [&](const std::string& header, const std::function<std::string(Vec2)>& row) {
    std::string text = header + "\n";
    for (const Vec3& at : ring) text += row(at.xy()) + "\n";
    return text;
  };
  const auto with_angle = [&](const char* name, double value) {
    return table(fmt::format("x,y,{}", name),
                 [&](Vec2 at) { return fmt::format("{},{},{}", 150 * at.x, 150 * at.y, value); });
  };
  const std::string edges = table(
      "left_bound_x,left_bound_y,left_bound_z,right_bound_x,right_bound_y,right_bound_z",
      [](Vec2 at) {
        return fmt::format("{},{},0,{},{},4.3676", 144 * at.x, 144 * at.y, 156 * at.x, 156 * at.y);
      });
  for (const std::string& text : {with_angle("banking_deg", 20), with_angle("Bank", -20),
                                  with_angle("banking_rad", -0.349066), edges}) {
    const Level level = from(text);
    const World world = world_of(level);
    EXPECT_NEAR(
        world.ground_height(Vec2{0, 155}).value() - world.ground_height(Vec2{0, 145}).value(),
        10 * std::tan(radians(20)), 0.01);
    EXPECT_LT(level.terrain.height_at({0, 141}), world.ground_height(Vec2{0, 141}).value() - 0.1);
  }
}

TEST_F(TrackHeights, TheNoiseOfAGpsIsSmoothedAndAMissingHeightIsFilledIn) {
  const TrackPath exact = hilly_eight();
  const Route clean = from(as_gpx(exact), "--bare").routes.at(0);
  Random random(1);
  TrackPath noisy = exact;
  for (Vec3& point : noisy) point.z = std::round(point.z + random.between(-1.5, 1.5));
  std::string text = as_gpx(noisy);
  const std::size_t gap = text.find("<ele>", text.size() / 2);
  const Route route =
      from(text.erase(gap, text.find("</trkpt>", gap) - gap), "--bare").routes.at(0);
  for (std::size_t i = 1; i + 1 < route.heights.size(); ++i) {
    ASSERT_NEAR(route.heights[i], clean.heights[i], 1);
    ASSERT_LT(std::abs(route.heights[i - 1] - 2 * route.heights[i] + route.heights[i + 1]) / 9 *
                  square(40),
              kGravity);
  }
  for (Vec3& point : noisy) point.z *= 100;
  const std::string steep = folder.write("steep.gpx", as_gpx(noisy));
  EXPECT_EQ(refusal(steep, suggestions_in(refusal(steep)).at(0)), "accepted");
}

TEST_F(TrackHeights, ATrackIsLaidOverATerrainOfTheSamePlace) {
  // A sample is 65.13 m east and 92.62 m south of the last, and the track's origin is at 600, 600.
  const auto land = [](Vec2 at) { return 800 + at.x / 65.132 * 3 - at.y / 92.618 * 2; };
  std::string tile;
  for (int row = 0; row < 1201; ++row) {
    for (int column = 0; column < 1201; ++column) {
      const int height = 800 + 3 * (column - 600) + 2 * (row - 600);
      tile += {static_cast<char>(height >> 8), static_cast<char>(height)};
    }
  }
  const std::string terrain = folder.path("alps");
  converted(add_terrain_options, {folder.write("N45E006.hgt", tile), terrain},
            "--crop 570,585,80,40 --step 2")
      ->finish_level();
  TrackPath ring =
      path_around(60, [](double angle) { return Vec3{std::cos(angle), std::sin(angle), 0} * 200; });
  const Level level = from(as_kml(ring), "--terrain " + terrain);
  expect_clear_road(level);
  const Route& route = level.routes[0];
  for (std::size_t i = 0; i < route.points.size(); ++i)
    ASSERT_NEAR(route.heights[i], land(route.points[i] - route.points[0] + ring[0].xy()), 0.1);
  // Its own heights keep their shape, though they count from another level.
  for (Vec3& point : ring) point.z = land(point.xy()) + 48 + std::cos(point.x / 100);
  EXPECT_NEAR(from(as_kml(ring), "--terrain " + terrain).routes[0].heights[0], ring[0].z - 48, 0.3);
  for (Vec3& point : ring) point.x += 3000;
  EXPECT_THAT(refusal(folder.write("far.kml", as_kml(ring)), "--terrain " + terrain),
              HasSubstr("does not lie on the --terrain"));
  EXPECT_THAT(refusal(folder.path("far.kml"), "--terrain valley"),
              HasSubstr("does not say where it is"));
}

TEST_F(TrackHeights, TenTimesTheLengthMakesAboutTenTimesTheLevel) {
  const auto size_of = [&](double scale) {
    const Level level = from(as_csv(path_around(static_cast<int>(400 * scale), [&](double angle) {
      const double radius = 300 * scale + 50 * std::sin(5 * scale * angle);
      return Vec3{radius * std::cos(angle), radius * std::sin(angle),
                  5 * std::sin(2 * scale * angle)};
    })));
    return Vec2{static_cast<double>(level.scenery.triangles.size()),
                static_cast<double>(level.terrain.heights.size())};
  };
  const Vec2 usual = size_of(1);
  const Vec2 long_one = size_of(10);
  EXPECT_NEAR(long_one.x / usual.x, 10, 2);
  EXPECT_NEAR(long_one.y / usual.y, 10, 2);
}

TEST(RoadHeights, OneRoadBridgesAnotherOnAPlaneButCannotGoUnderIt) {
  const auto level_with = [](const char* heights) {
    return parse_level(fmt::format("format = 1\n[terrain]\nsize_m = [600, 600]\n"
                                   "[[road]]\nname = 'over'\nwidth_m = 12\npoints_m = [[-200, 0], "
                                   "[-60, 0], [60, 0], [200, 0]]\nheights_m = {}\n"
                                   "[[road]]\nname = 'under'\npoints_m = [[0, -200], [0, 200]]\n",
                                   heights),
                       "f");
  };
  const World world = world_of(level_with("[0, 6, 6, 0]"));
  EXPECT_NEAR(world.floor_height({{0, 0}, 0}).value(), 6.02, 0.05);
  EXPECT_NEAR(world.floor_height({{0, 0}, kPi / 2}).value(), 0.02, 0.01);
  EXPECT_FALSE(world.cast({3, -100, 4}, {3, 100, 4}));
  EXPECT_TRUE(world.cast({60, -100, 2}, {60, 100, 2})) << "it stands on a bank";
  EXPECT_THAT(refusal_of([&] { level_with("[0, -1, 6, 0]"); }),
              HasSubstr("heights_m: takes the road under the plane"));
  EXPECT_THAT(refusal_of([&] { level_with("[0]"); }), HasSubstr("has 1 heights for 4 points"));
}

}  // namespace
}  // namespace switchback::importer
