// Tracks as a GPS logs them: several laps, the pits, stops, and heights that drift or drop out.
#include <gtest/gtest.h>

#include "common/content/road/center_line.h"
#include "common/core/random.h"
#include "tests/unit/import/import_fixture.h"
#include "tests/unit/import/track_files.h"

namespace switchback::importer {
namespace {

class TrackLogs : public ImportFixture<add_track_options> {
 protected:
  // Along a circle of 200 m, 100 m high, with 60 points to a lap.
  static TrackPath arc(int from, int to, double radius = 200) {
    TrackPath path;
    for (int i = from; i < to; ++i)
      path.push_back({radius * std::cos(kPi * i / 30), radius * std::sin(kPi * i / 30), 100});
    return path;
  }
  static TrackPath joined(std::initializer_list<TrackPath> parts) {
    TrackPath path;
    for (const TrackPath& part : parts) path.insert(path.end(), part.begin(), part.end());
    return path;
  }
  Route route_from(const std::string& text) {
    return run(folder.write("track", text), "--bare").routes.at(0);
  }
  void expect_one_level_lap(const std::string& text) {
    const Route route = route_from(text);
    EXPECT_TRUE(route.closed);
    EXPECT_NEAR(CenterLine(route).length(), 400 * kPi, 0.01 * 400 * kPi);
    for (const double height : route.heights) ASSERT_NEAR(height, 100, 0.1);
  }
};

TEST_F(TrackLogs, OneLapIsTakenFromALogThatStartsOrEndsInThePits) {
  expect_one_level_lap(as_gpx(joined({arc(-5, 0, 180), arc(2, 150)})));
  expect_one_level_lap(as_gpx(joined({arc(0, 110), arc(112, 118, 180)})));
  expect_one_level_lap(as_gpx(joined({arc(0, 59), arc(60, 115, 207)})));
}

TEST_F(TrackLogs, AStopLeavesNoTangle) {
  Random random(1);
  for (const int at : {0, 20}) {
    TrackPath stop(40, arc(at, at + 1).front());
    for (Vec3& point : stop) point += Vec3{random.between(-2, 2), random.between(-2, 2), 0};
    expect_one_level_lap(as_gpx(joined({arc(0, at), stop, arc(at + 1, 60)})));
  }
}

TEST_F(TrackLogs, HeightsThatDriftOrDropOutLeaveALevelLapLevel) {
  TrackPath drifting = arc(0, 60);
  for (std::size_t i = 0; i < 60; ++i) drifting[i].z += 0.2 * static_cast<double>(i);
  expect_one_level_lap(as_gpx(drifting));
  TrackPath patchy = arc(0, 60);
  for (const std::size_t i : {0U, 1U, 30U}) patchy[i].z = 0;
  expect_one_level_lap(as_gpx(patchy));
  for (const char* word : {"NaN", "NA", "null"}) {
    std::string rows = "x,y,z\n";
    for (const Vec3& at : patchy)
      rows += fmt::format("{},{},{}\n", at.x, at.y, at.z == 0 ? word : "100");
    expect_one_level_lap(rows);
  }
}

TEST_F(TrackLogs, AnUnnamedColumnOfDistancesIsNoHeight) {
  std::string rows;
  double distance = 0;
  for (const Vec3& at : arc(0, 60)) rows += fmt::format("{},{},{}\n", at.x, at.y, distance += 21);
  EXPECT_TRUE(route_from(rows).heights.empty());
}

TEST_F(TrackLogs, ASpiralRampIsNoLap) {
  TrackPath spiral = arc(0, 150, 50);
  for (std::size_t i = 0; i < spiral.size(); ++i) spiral[i].z += 0.25 * static_cast<double>(i);
  const Route route = route_from(as_csv(spiral));
  EXPECT_FALSE(route.closed);
  EXPECT_NEAR(route.heights.back() - route.heights.front(), 149 * 0.25, 1);
}

TEST_F(TrackLogs, LinesAreJoinedOverAPauseAndAlongAPitStraightInsideTheGrounds) {
  const auto collection = [](const std::string& features) {
    return R"({"type": "FeatureCollection", "features": [)" + features + "]}";
  };
  expect_one_level_lap(collection(geojson_line(arc(0, 35)) + "," + geojson_line(arc(35, 60))));
  expect_one_level_lap(collection(R"({"type": "Polygon", "coordinates": [[)" +
                                  in_degrees(arc(0, 61, 400), "[{0:.8f}, {1:.8f}]", ",") + "]]}," +
                                  geojson_line(arc(10, 61)) + "," +
                                  geojson_line(arc(0, 11), R"("name": "Pit Straight")")));
}

}  // namespace
}  // namespace switchback::importer
