#include "server/tools/import/job/subcommand.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "common/content/road/center_line.h"
#include "common/core/random.h"
#include "common/level/racetrack.h"
#include "server/modes/race/placement.h"
#include "tests/unit/import/import_fixture.h"

namespace switchback::importer {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// A line for each of `count` angles around a turn.
std::string rows_of(int count, const std::function<std::string(double)>& row_at) {
  std::string text;
  for (int i = 0; i < count; ++i) text += row_at(2 * kPi * i / count) + "\n";
  return text;
}

// Counterclockwise, so the right is the outside.
std::string ring(int count, double radius = 100, Vec2 center = {}) {
  return rows_of(count, [&](double angle) {
    return fmt::format("{:.4f},{:.4f},7.25,4.5", center.x + radius * std::cos(angle),
                       center.y + radius * std::sin(angle));
  });
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

double length_of(const Level& level) { return CenterLine(level.routes.at(0)).length(); }

// The name of the topmost surface at a place.
std::string surface_at(const Level& level, Vec2 at) {
  double top = level.terrain.height_at(at);
  std::uint8_t found = level.terrain.surface_at(at);
  for (const auto& [corners, surface] : level.scenery.triangles) {
    bool is_inside = true;
    double height = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3& from = level.scenery.vertices[corners[i]];
      const Vec3& to = level.scenery.vertices[corners[(i + 1) % 3]];
      is_inside = is_inside && cross((to - from).xy(), at - from.xy()) >= 0;
      height += from.z / 3;
    }
    if (!is_inside || height < top) continue;
    top = height;
    found = surface;
  }
  return level.surfaces[found].name;
}

class Track : public ImportFixture<add_track_options> {
 protected:
  Level from(const std::string& text, const std::string& options = "") {
    return run(folder.write("track.csv", text), options);
  }
  std::string refusal_for(const std::string& text, const std::string& options = "") {
    return refusal(folder.write("track.csv", text), options);
  }
};

TEST_F(Track, TheRoadHasItsOwnWidthOnEachSideAndThenAVerge) {
  // A strip's edges are exact, and painted ones are right to a cell.
  for (const auto& [options, slack] : {std::pair{"--bare", 0.25}, {"--cell 0.5", 0.4}}) {
    const Level level = from(ring(120), options);
    for (const double angle : {0.3, 2.0, 4.4}) {
      const auto at = [&](double radius) {
        return surface_at(level, Vec2{std::cos(angle), std::sin(angle)} * radius);
      };
      EXPECT_EQ(at(107.25 - slack), "asphalt");
      EXPECT_EQ(at(107.25 + slack), "verge");
      EXPECT_EQ(at(111.25 + slack), "grass");
      EXPECT_EQ(at(95.5 + slack), "asphalt");
      EXPECT_EQ(at(95.5 - slack), "verge");
    }
  }
}

TEST_F(Track, RaggedEdgesShapeTheRoadAndNotTheRoute) {
  const Level level =
      from(rows_of(400,
                   [](double angle) {
                     const double wobble = std::cos(50 * angle);
                     return fmt::format("{},{},{},{}", 300 * std::cos(angle), 300 * std::sin(angle),
                                        6 + wobble, 6 - wobble);
                   }),
           "--bare");
  for (const Vec2 point : level.routes.at(0).points) ASSERT_NEAR(length(point), 300, 0.01);
  EXPECT_NEAR(level.routes[0].width_at(0), 10, 0.01);
  EXPECT_EQ(surface_at(level, {306.7, -0.1}), "asphalt");
  EXPECT_EQ(surface_at(level, {294.7, -0.1}), "verge");
}

TEST_F(Track, SmoothingTakesTheNoiseOutOfATrace) {
  Random random(1);
  const Level level = from(rows_of(600,
                                   [&](double angle) {
                                     const double radius = 300 + random.between(-1, 1);
                                     return fmt::format("{},{}", radius * std::cos(angle),
                                                        radius * std::sin(angle));
                                   }),
                           "--smooth 20");
  EXPECT_NEAR(length_of(level), 600 * kPi, 4);  // the trace itself is 3% longer
}

TEST_F(Track, TheGridStandsOnTheRoadBehindTheLineAndCheckpointsSpanTheVerges) {
  const Level level = from(ring(120));
  const Course& course = level.course.value();
  ASSERT_EQ(course.grid.size(), 32U);
  EXPECT_EQ(level.spawns.size(), 32U);
  double before = 0;
  for (const SpawnPoint& place : course.grid) {
    const double angle = std::atan2(place.at.y, place.at.x);
    EXPECT_LT(angle * 100, before * 100 - 4.5);
    before = angle;
    EXPECT_NEAR(length(place.at), 101.375, 11.75 / 2 - 1.5);
    EXPECT_NEAR(wrap_angle(radians(place.heading_deg) - angle), kPi / 2, 0.01);
  }
  EXPECT_NEAR(length(course.checkpoints[0].at - Vec2{101.375, 0}), 0, 0.01);
  EXPECT_GT(course.checkpoints[0].width, 11.75 + 2 * 4);
}

// The polygon through the checkpoints is the most that cutting can gain.
void expect_no_gain_from_cutting(const Level& level) {
  Route cut{.closed = true};
  for (const Checkpoint& line : level.course.value().checkpoints) cut.points.push_back(line.at);
  EXPECT_GT(CenterLine(cut).length(), 0.99 * length_of(level));
}

TEST_F(Track, AFigureOfEightIsPavedAtItsCrossingAndCannotBeCut) {
  const Level level = from(rows_of(200,
                                   [](double angle) {
                                     return fmt::format("{:.3f},{:.3f}", 300 * std::sin(angle),
                                                        120 * std::sin(2 * angle));
                                   }),
                           "--no-bridges");
  EXPECT_THAT(assumed, AllOf(HasSubstr("a lap"), HasSubstr("12 m wide")));
  EXPECT_GT(length_of(level), 1500);
  expect_no_gain_from_cutting(level);
  for (const double along : {-8.0, 0.1, 8.0}) {
    EXPECT_EQ(surface_at(level, Vec2{300, 240} * (along / 384)), "asphalt");
    EXPECT_EQ(surface_at(level, Vec2{-300, 240} * (along / 384)), "asphalt");
  }
}

TEST_F(Track, HoweverTheFileWasSavedTheLevelIsTheSame) {
  const std::string rows = ring(24);
  const std::string plain = "x_m,y_m,w_tr_right_m,w_tr_left_m\n" + rows;
  from(plain);
  const std::string expected = level_text();
  std::string wide = "\xff\xfe";
  for (const char c : plain) wide += {c, '\0'};
  const std::string reordered =
      "Left width;Y (m);Speed;PosX;Right width\n" + rows_of(24, [](double angle) {
        return fmt::format("4.5;{:.4f};30;{:.4f};7.25", 100 * std::sin(angle),
                           100 * std::cos(angle));
      });
  for (const std::string& text :
       {rows, "# " + plain, "Ring, as of 2024\n\n" + plain + "\nend of file\n", wide, reordered,
        "\xef\xbb\xbf" + replaced(plain, "\n", "\r\n\r\n"), replaced(plain, ",", "\t"),
        "# " + replaced(plain, ",", "   "), replaced(replaced(plain, ",", ";"), ".", ","),
        "\"" + replaced(replaced(plain, ",", "\",\""), "\n", "\"\n\"") + "\"",
        plain + rows.substr(0, rows.find('\n')), plain + rows.substr(0, rows.find('\n', 100)),
        plain + plain}) {
    from(text);
    EXPECT_EQ(level_text(), expected) << text.substr(0, 80);
  }
}

TEST_F(Track, ATitleMayHoldNumbersOrMentionTheColumns) {
  const std::string rows = ring(24);
  from(rows);
  const std::string expected = level_text();
  for (const std::string& text :
       {"Ring,1922,2024\n" + rows, "Ring,1922,2024\nx,y,right,left\n" + rows,
        "Ring 2 2024\n" + replaced(rows, ",", " "), "Track data: x, y, widths\n" + rows,
        "The center line as x and y in meters\n" + rows}) {
    from(text);
    EXPECT_EQ(level_text(), expected) << text.substr(0, 80);
  }
  EXPECT_THAT(refusal_for("1OO,-9,7,4\n" + rows), HasSubstr("track.csv:1: x: must be a number"));
}

TEST_F(Track, SparseCrowdedAndFarOffPointsGiveTheSameRing) {
  for (const std::string& text : {ring(16), ring(9000), ring(60, 100, {559705, 4380220})}) {
    const Level level = from(text);
    for (const Vec2 point : level.routes.at(0).points) ASSERT_NEAR(length(point), 101.375, 0.1);
  }
  EXPECT_THAT(assumed, HasSubstr("559705, 4380220 is the origin"));
}

TEST_F(Track, ALongLegBetweenCloseOnesStaysStraight) {
  const Level level = from(rows_of(40, [](double turn) {
    const double angle = turn + kPi / 40 - kPi / 2;
    return fmt::format("{},{}", 50 * std::cos(angle) + (turn < 3.1 ? 400 : -400),
                       50 * std::sin(angle));
  }));
  EXPECT_NEAR(length_of(level), 1600 + 100 * kPi, 2);
  for (const Vec2 point : level.routes.at(0).points) ASSERT_LT(std::abs(point.y), 50.5);
}

TEST_F(Track, DegreesBecomeMeters) {
  // At 60° north a degree is 55,800 m eastward and 111,412 m northward.
  const std::string rows = rows_of(60, [](double angle) {
    return fmt::format("{:.8f},{:.8f}", 60 + 300 * std::sin(angle) / 111412,
                       10 + 300 * std::cos(angle) / 55800);
  });
  EXPECT_NEAR(length_of(from("Latitude,Longitude\n" + rows)), 600 * kPi, 0.5);
  EXPECT_THAT(refusal_for(rows), HasSubstr("--columns lat,lon"));
  EXPECT_NEAR(length_of(from(rows, "--columns lat,lon")), 600 * kPi, 0.5);
}

TEST_F(Track, TheColumnsThatAreAdvisedForDegreesAreWhereTheFileHasThem) {
  const std::string rows =
      "name,x,y,width\n" + rows_of(60, [](double angle) {
        return fmt::format("p,{:.8f},{:.8f},9", 10 + 300 * std::cos(angle) / 55800,
                           60 + 300 * std::sin(angle) / 111412);
      });
  const Level level = from(rows, suggestions_in(refusal_for(rows)).at(0));
  EXPECT_NEAR(length_of(level), 600 * kPi, 0.5);
  EXPECT_THAT(level_text(), HasSubstr("width_m = 9"));
}

TEST_F(Track, AnOpenTrackIsTimedFromItsFirstPointToItsLast) {
  const Level level = from("0,0\n200,0\n400,100\n700,100\n");
  EXPECT_FALSE(level.routes.at(0).closed);
  const Course& course = level.course.value();
  EXPECT_LT(length(course.checkpoints.front().at), 0.1);
  EXPECT_LT(length(course.checkpoints.back().at - Vec2{700, 100}), 0.1);
  ASSERT_EQ(course.grid.size(), 32U);
  EXPECT_EQ(surface_at(level, course.grid.back().at), "asphalt");
}

TEST_F(Track, ALineIsPaintedAcrossTheStartAndTheFinish) {
  for (const std::string& text : {ring(120), std::string("0,0\n200,0\n400,100\n700,100\n")}) {
    const Level level = from(text);
    const std::vector<Checkpoint>& gates = level.course.value().checkpoints;
    for (const Checkpoint& gate :
         {gates.front(), gates[level.routes.at(0).closed ? 0 : gates.size() - 1]}) {
      const Vec2 ahead{std::cos(radians(gate.heading_deg)), std::sin(radians(gate.heading_deg))};
      const Vec2 beside = gate.at + Vec2{-ahead.y, ahead.x} * 4;
      EXPECT_EQ(surface_at(level, beside - ahead * 0.2), "asphalt");
      EXPECT_EQ(surface_at(level, beside + ahead * 0.3), "line");
      EXPECT_EQ(surface_at(level, beside + ahead * 0.8), "asphalt");
    }
  }
}

TEST_F(Track, WhatIsWrongIsNamedWithItsLineOrItsRemedy) {
  EXPECT_THAT(refusal_for("x,y\n0,0\n50,O\n100,0\n"),
              HasSubstr("track.csv:3: y: must be a number"));
  EXPECT_THAT(refusal_for("0,0,5,5\n50,0,-5,5\n"), HasSubstr("track.csv:2: right: must be from 0"));
  EXPECT_THAT(refusal_for("x,y\n"), HasSubstr("at least two rows"));
  for (const std::string& text : {ring(50, 90000), std::string("0,0\n40000,0\n")}) {
    const std::string options = suggestions_in(refusal_for(text)).at(0);
    EXPECT_EQ(refusal_for(text, options), "accepted") << options;
  }
  const std::string options = suggestions_in(refusal_for(ring(50, 3000), "--cell 1")).at(0);
  EXPECT_EQ(options, "--cell 1.6");  // 6,160 m in at most 4,096 cells
}

TEST_F(Track, TheRoadIsSmoothAtSeventyMetersASecond) {
  const Level level = from("0,0\n900,700\n");
  Rig rig(load_vehicle("sedan"), level, {.heading = std::atan2(7, 9), .speed = 70});
  rig.run(2);
  rig.run(4, {}, [&] { ASSERT_LT(std::abs(rig.body().velocity.z), 0.01); });
  EXPECT_EQ(surface_at(level, rig.position().xy()), "asphalt");
}

// Two straights of 600 m, joined by half circles of 40 m. The start is in the middle of the south
// one, heading east.
std::string paper_clip() {
  std::string rows;
  for (const double side : {1, -1}) {
    for (int x = 0; x < 300; x += 10) rows += fmt::format("{},{}\n", side * x, side * -40);
    for (int step = 0; step < 24; ++step)
      rows += fmt::format("{},{}\n", side * (300 + 40 * std::sin(kPi * step / 24)),
                          side * -40 * std::cos(kPi * step / 24));
    for (int x = 300; x > 0; x -= 10) rows += fmt::format("{},{}\n", side * x, side * 40);
  }
  return rows;
}

std::ptrdiff_t decoration_within(const Level& level, const Box& box) {
  return std::ranges::count_if(level.decoration.vertices,
                               [&](const Vec3& at) { return box.contains({at, at}); });
}

TEST_F(Track, ABendGetsACurbInsideAndRunOffAndGravelOutsideAndBoardsBeforeIt) {
  const Level level = from(paper_clip());
  EXPECT_THAT(surface_at(level, {333.4, 0.3}), testing::StartsWith("curb-"));
  EXPECT_EQ(surface_at(level, {348.5, 0.3}), "runoff");
  EXPECT_EQ(surface_at(level, {355, 0.3}), "gravel");
  EXPECT_EQ(surface_at(level, {100, -46.6}), "verge");
  // The bend begins at 300 m, and the boards stand on its outside.
  for (const double x : {150, 200, 250})
    EXPECT_GT(decoration_within(level, Box::around({x, -51, 1.5}, {9, 3, 1})), 0) << x;
  EXPECT_EQ(decoration_within(level, {{20, -60, 0}, {135, -20, 9}}), 0);
  for (const SpawnPoint& place : level.course.value().grid)
    EXPECT_GT(
        decoration_within(level, Box::around({place.at.x + 2.6, place.at.y, 0}, {0.3, 1.5, 0.1})),
        0);
  EXPECT_GT(decoration_within(level, Box::around({0, -40, 7}, {2, 1, 1})), 0) << "the gantry";
  EXPECT_TRUE(level.course.value().has_gantries);
}

TEST_F(Track, EachPartOfTheDressingCanBeLeftOut) {
  const auto triangles_with = [&](const std::string& options) {
    const Level level = from(paper_clip(), options);
    return level.scenery.triangles.size() + level.decoration.triangles.size();
  };
  const std::size_t whole = triangles_with("");
  std::string all;
  for (const char* part :
       {"curbs", "runoff", "barriers", "boards", "grid_boxes", "gantry", "grandstand"}) {
    EXPECT_LT(triangles_with(fmt::format("--without {}", part)), whole) << part;
    all += fmt::format(" --without {}", part);
  }
  EXPECT_EQ(triangles_with(all), triangles_with("--bare"));
}

TEST_F(Track, ACurbShakesACarAndTheRoadBesideItDoesNot) {
  const Level level = from(ring(120));
  const auto shaking_at = [&](double radius) {
    Rig rig(load_vehicle("sedan"), level, {.at = {0, radius}, .heading = kPi, .speed = 10});
    double most = 0;
    rig.run(0.2);
    double before = rig.body().velocity.z;
    rig.run(0.5, {}, [&] {
      most = std::max(most, std::abs(rig.body().velocity.z - before) / rig.world.tick_seconds());
      before = rig.body().velocity.z;
    });
    return most;
  };
  // ISO 2631 calls 0.8 m/s² uncomfortable, and under 0.3 not so at all.
  EXPECT_GT(shaking_at(95.5), 0.8);
  EXPECT_LT(shaking_at(101), 0.3);
}

TEST_F(Track, GravelSlowsACarAndTheBarrierStopsIt) {
  const Level level = from(paper_clip());
  for (const double speed : {20, 80}) {
    Rig rig(load_vehicle("sedan"), level, {.at = {340, 0}, .speed = speed});
    rig.run(4, {}, [&] { ASSERT_LT(rig.position().x, 346 + 4 + 22 + 4); });
  }
  Rig rig(load_vehicle("sedan"), level, {.at = {353, -4}, .heading = kPi / 2, .speed = 8});
  rig.run(1);
  EXPECT_NEAR(rig.speed(), 8 - (0.15 + 0.012) * kGravity, 0.6);
  rig.stop();
  rig.run(3, {.throttle = 1});
  EXPECT_GT(rig.speed(), 2) << "it drives out";
}

TEST_F(Track, AVehicleThatIsMovedOffTheTrackStaysInsideTheBarriers) {
  const Level level = from(paper_clip());
  const Rig rig(load_vehicle("sedan"), level, {.at = {100, -40}});
  const Placement aside = place_aside(rig.world, Racetrack(level.routes[0]), rig.state()).value();
  EXPECT_THAT(std::abs(aside.at.y + 40), AllOf(testing::Gt(6 + 1), testing::Lt(6 + 7.6 - 1)));
}

TEST_F(Track, RealTracksHaveTheirKnownLengthsAndCanBeDriven) {
  for (const auto& [name, meters] :
       {std::pair{"Monza", 5790}, {"Norisring", 2296}, {"IMS", 4022}}) {
    const auto file = shared_path(fmt::format("data/tracks/{}.csv", name));
    if (!file) GTEST_SKIP() << "../shared is absent";
    const Level level = run(*file);
    EXPECT_NEAR(length_of(level), meters, 0.005 * meters);
    expect_no_gain_from_cutting(level);
    expect_drives_off(level);
  }
}

TEST(Circuit, IsAPavedLapWhoseHillsKeepAFastCarOnTheGround) {
  const Level level = load_level("circuit");
  const CenterLine line(level.routes.at(0));
  EXPECT_NEAR(line.length(), 2000, 500);
  EXPECT_EQ(level.course.value().grid.size(), 32U);
  expect_no_gain_from_cutting(level);
  const World world(std::make_shared<const Level>(level));
  for (int along = 0; along < line.length(); ++along) {
    for (const double offset : {-5.5, 0.0, 5.5}) {
      const Station station = line.station(along);
      const auto place = [&](double ahead) {
        return station.to_left(offset) + station.ahead * ahead;
      };
      const auto height = [&](double ahead) {
        const double terrain = level.terrain.height_at(place(ahead));  // the gantry is higher
        return world.ground_height({place(ahead), terrain + 3}).value();
      };
      if (along % 10 == 5) {
        ASSERT_EQ(surface_at(level, place(0)), "asphalt") << along;
      }
      const double curvature = (height(-3) - 2 * height(0) + height(3)) / 9;
      ASSERT_LT(std::abs(curvature) * square(70), kGravity) << along;
    }
  }
}

TEST(Roads, AMistakeIsNamedByItsKey) {
  const auto refusal = [](const std::string& road) {
    return refusal_of([&] {
      parse_level("format = 1\n[terrain]\nsize_m = [400, 400]\n[[road]]\nname = 'a'\n" + road, "f");
    });
  };
  const std::string line = "points_m = [[-100, 0], [100, 0]]\n";
  EXPECT_EQ(refusal(line + "[race]\nroute = 'a'"), "accepted");
  EXPECT_THAT(refusal(line + "closed = true"), HasSubstr("points_m: needs two different points"));
  EXPECT_THAT(refusal(line + "widths_m = [4]"), HasSubstr("has 1 widths for 2 points"));
  EXPECT_THAT(refusal("points_m = [[0, 0], [300, 0]]"), HasSubstr("outside the terrain"));
  EXPECT_THAT(refusal(line + "[race]\nroute = 'b'"), HasSubstr("race.route: is not the name"));
  EXPECT_THAT(refusal(line + "[race]\nroute = 'a'\nfinish_m = 300"), HasSubstr("at 200 m"));
}

}  // namespace
}  // namespace switchback::importer
