#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "common/content/load.h"
#include "common/content/text/csv.h"
#include "common/core/scalar.h"
#include "tests/support/process/process.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using Arguments = std::vector<std::string>;
using Columns = std::map<std::string, std::vector<double>>;

class Lab : public testing::Test {
 protected:
  std::string file(const std::string& name, const std::string& text) const {
    return folder_.write(name, text);
  }
  std::string flat() const { return file("flat.toml", "format = 1\nterrain.size_m = [400, 400]"); }
  std::string out() const { return folder_.path("out.csv"); }
  const TemporaryDirectory& folder() const { return folder_; }

  Arguments driving(const std::string& level, const std::string& seconds, Arguments more) const {
    more.insert(more.begin(), {"drive", "--vehicle", "sedan", "--level", level, "--seconds",
                               seconds, "--out", out()});
    return more;
  }

  Columns drive(const std::string& level, const std::string& seconds,
                const Arguments& more = {}) const {
    const ProcessResult run = run_to_end("switchback-lab", driving(level, seconds, more));
    EXPECT_EQ(run.status, 0) << run.errors;
    const CsvFile csv(read_text(out()), out());
    const std::vector<std::string> names = csv.row(0).cells;
    Columns columns;
    for (std::size_t row = 1; row < csv.row_count(); ++row) {
      const std::vector<std::string> cells = csv.row(row).cells;
      for (std::size_t i = 0; i < names.size(); ++i) {
        columns[names[i]].push_back(csv.number(cells.at(i)));
      }
    }
    return columns;
  }

 private:
  TemporaryDirectory folder_;
};

TEST_F(Lab, CheckReportsEveryFileAndExitsWithTwoIfAnyIsBad) {
  EXPECT_EQ(run_to_end("switchback-lab", {"check", "sedan", flat()}).status, 0);
  const std::string bad = file("bad.toml", "format = 1\nslep = false\nterrain.size_m = [0, 9]\n");
  const ProcessResult run = run_to_end("switchback-lab", {"check", bad, flat()});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.errors, HasSubstr("bad.toml:2: slep: unknown key; did you mean \"sleep\"?\n"));
  EXPECT_THAT(run.errors, HasSubstr("bad.toml:3: terrain.size_m[0]: must be from 1"));
  EXPECT_THAT(run.output, HasSubstr("flat.toml: ok"));
}

TEST_F(Lab, DriveStartsSettledAtTimeZeroAndWritesARowForEachTick) {
  Columns log = drive(flat(), "2", {"--tick-rate", "120"});
  EXPECT_THAT(read_text(out()),
              testing::StartsWith("time_s,x_m,y_m,z_m,heading_deg,speed_mps,wheel0_load_n,"
                                  "wheel0_compression_m,wheel1_load_n,"));
  ASSERT_EQ(log["time_s"].size(), 241U);
  EXPECT_EQ(log["time_s"].front(), 0);
  EXPECT_EQ(log["time_s"].back(), 2);
  EXPECT_NEAR(log["x_m"].back(), 0, 1e-3);
  double load = 0;
  for (const char wheel : {'0', '1', '2', '3'})
    load += log[std::string("wheel") + wheel + "_load_n"].at(0);
  EXPECT_NEAR(load / (load_vehicle("sedan").body.mass_kg * kGravity), 1, 0.005);
}

TEST_F(Lab, DriveStartsWhereAndAsItIsTold) {
  Columns log = drive(flat(), "1", {"--at", "-30,12.5", "--heading", "-180", "--speed", "20"});
  EXPECT_EQ(log["x_m"].at(0), -30);
  EXPECT_EQ(log["y_m"].at(0), 12.5);
  EXPECT_EQ(log["heading_deg"].at(0), 180);
  EXPECT_NEAR(log["speed_mps"].at(0), 20, 0.01);
  EXPECT_NEAR(log["x_m"].back(), -50, 1);

  log = drive("proving-ground", "0");
  EXPECT_THAT(log["x_m"], testing::ElementsAre(load_level("proving-ground").spawns.at(0).at.x));
}

TEST_F(Lab, DriveStartsOnTheFloorThatItIsToldAndDropsFromItsLift) {
  const std::string roofed = file("roofed.toml", R"(format = 1
terrain.size_m = [400, 400]
solid = [{ shape = "box", size_m = [60, 60, 0.5], at_m = [0, 0], lift_m = 5 }])");
  const double rest = load_vehicle("sedan").body.center_of_mass_height_m;
  EXPECT_NEAR(drive(roofed, "0", {"--at", "0,0"})["z_m"].at(0), 5.5 + rest, 0.01);
  Columns log = drive(roofed, "4", {"--at", "0,0,1", "--lift", "2"});
  EXPECT_NEAR(log["z_m"].front(), 2 + rest, 0.01);
  EXPECT_NEAR(log["z_m"].back(), rest, 0.01);
}

TEST_F(Lab, AParkedVehicleCanBeHitchedOrRoped) {
  const auto speed_after = [&](const std::string& parked, const std::string& button) {
    const std::string level =
        file("yard.toml", "format = 1\nterrain.size_m = [400, 400]\nparked = [" + parked + "]");
    const std::string inputs = file("in.csv", "time_s,throttle," + button + "\n0.5,0,1\n1,0.5,0");
    return drive(level, "6", {"--at", "0,0", "--inputs", inputs})["speed_mps"].back();
  };
  const double alone = speed_after("", "hitch");
  EXPECT_LT(speed_after("{ vehicle = 'trailer', at_m = [-4.8, 0] }", "hitch"), 0.9 * alone);
  EXPECT_THAT(speed_after("{ vehicle = 'sedan', at_m = [-8, 0] }", "rope") / alone,
              testing::AllOf(testing::Gt(0.3), testing::Lt(0.8)));
}

// It would tip over at half its track over its height.
TEST_F(Lab, MeasureFindsATractorsSkidpadFigure) {
  const ProcessResult run = run_to_end(
      "switchback-lab",
      {"measure", "--json", "--vehicle", source_path("tests/scenario/files/tractor.toml")});
  EXPECT_THAT(nlohmann::json::parse(run.output).at("skidpad_g").get<double>(),
              testing::AllOf(testing::Gt(0.3), testing::Lt(1.95 / 2 / 1.0)));
}

TEST_F(Lab, TheFullModelFollowsAMultibodyModel) {
  const auto script = shared_path("handling/compare.py");
  if (!script) GTEST_SKIP() << "../shared/handling is absent";
  const ProcessResult run =
      run_to_end("python3", {*script, "--lab", program_path("switchback-lab"), "--vehicle",
                             source_path("tests/handling/bmw-320i.toml")});
  EXPECT_EQ(run.status, 0) << run.output << run.errors;
}

TEST_F(Lab, ABoatStartsAfloat) {
  const ProcessResult run = run_to_end(
      "switchback-lab",
      {"drive", "--vehicle", "boat", "--level", "valley", "--seconds", "0", "--out", out()});
  ASSERT_EQ(run.status, 0) << run.errors;
  const CsvFile csv(read_text(out()), out());
  const std::vector<std::string> start = csv.row(1).cells;
  const Vec2 at{csv.number(start.at(1)), csv.number(start.at(2))};
  const Level valley = load_level("valley");
  EXPECT_GT(valley.water_height_at(at).value_or(-1e3), valley.terrain.height_at(at) + 1);
}

TEST_F(Lab, AnInputActsFromItsTimeAndPositiveSteerTurnsRight) {
  Columns log =
      drive(flat(), "4", {"--inputs", file("in.csv", "time_s,throttle,steer\n1,0.5,0.2")});
  EXPECT_EQ(log["throttle"].at(60), 0);
  EXPECT_EQ(log["throttle"].at(61), 0.5);
  EXPECT_GT(log["speed_mps"].back(), 2);
  EXPECT_LT(log["heading_deg"].back(), -5);
}

TEST_F(Lab, AVehicleThatLeavesTheLevelComesBack) {
  Columns log = drive(flat(), "6", {"--at", "190,0", "--speed", "30"});
  EXPECT_EQ(log["respawns"].back() - log["respawns"].front(), 1);
  EXPECT_LT(log["x_m"].back(), 200);
}

TEST_F(Lab, TheValleysJumpThrowsACarIntoTheAirAndLandsItOnItsWheels) {
  const Vec2 start = load_level("valley").routes.at(1).points.at(0) + Vec2{60, 0};
  Columns log =
      drive("valley", "4",
            {"--speed", "22", "--at", std::to_string(start.x) + "," + std::to_string(start.y)});
  EXPECT_GT(std::ranges::max(log["time_off_ground_s"]), 0.7);
  EXPECT_EQ(log["on_ground"].back(), 1);
  EXPECT_EQ(std::ranges::max(log["inverted"]), 0);
}

TEST_F(Lab, ABadDriveExitsWithTwoAndLeavesFilesAlone) {
  file("out.csv", "time_s\n");
  for (const auto& [more, message] : std::vector<std::pair<Arguments, std::string>>{
           {{"--at", "300,0"}, "outside the level"},
           {{"--at", "3"}, "expected X,Y"},
           {{"--inputs", out()}, "would overwrite"},
           {{"--inputs", file("in.csv", "time_s,brake\n0,2\n1,3")}, "not 2\n"}}) {
    const ProcessResult run = run_to_end("switchback-lab", driving(flat(), "1", more));
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.errors, HasSubstr(message));
    EXPECT_EQ(read_text(out()), "time_s\n");
  }
}

TEST_F(Lab, AnInterruptedDriveLeavesNoHalfFile) {
  Process lab("switchback-lab", driving("proving-ground", "86400", {}));
  ASSERT_TRUE(wait_until([&] { return !std::filesystem::is_empty(folder().path()); }));
  EXPECT_EQ(lab.stop(), 1);
  EXPECT_TRUE(std::filesystem::is_empty(folder().path()));
}

TEST_F(Lab, MeasureGivesEveryShippedVehicleAFigureOrAReason) {
  for (const std::string& name : shipped_vehicles()) {
    const ProcessResult run =
        run_to_end("switchback-lab", {"measure", "--vehicle", name, "--json"});
    ASSERT_EQ(run.status, 0) << run.errors;
    const auto json = nlohmann::json::parse(run.output);
    for (const char* key : {"zero_to_100_kmh_s", "top_speed_mps", "braking_distance_m", "skidpad_g",
                            "turning_circle_m", "steepest_grade_percent", "ride_frequency_hz"}) {
      EXPECT_NE(json.at(key).is_number(), json.at("reasons").contains(key)) << name << " " << key;
    }
  }
  EXPECT_THAT(run_to_end("switchback-lab", {"measure", "--vehicle", "sedan"}).output,
              testing::ContainsRegex("Top speed +[0-9.]+ m/s"));
}

TEST_F(Lab, PlotDrawsADriveAndAVehiclesCurves) {
  drive(flat(), "1", {"--speed", "5"});
  const std::string plot = source_path("scripts/plot");
  const std::string picture = folder().path("plot.svg");
  ASSERT_EQ(run_to_end(plot, {out(), "--out", picture}).status, 0);
  EXPECT_THAT(read_text(picture), HasSubstr("wheel3_load_n"));
  ASSERT_EQ(run_to_end(plot, {"--vehicle", "sedan", "--out", picture, "--lab",
                              program_path("switchback-lab")})
                .status,
            0);
  EXPECT_THAT(read_text(picture), testing::AllOf(HasSubstr("gear 2"), HasSubstr("lateral_grip")));
  EXPECT_THAT(run_to_end(plot, {out(), "wings"}).errors, HasSubstr("no column matches wings"));
}

TEST_F(Lab, WiderProbesGiveAWallMoreRoom) {
  const std::string lane = file("lane.toml", R"(format = 1
terrain.size_m = [400, 400]
solid = [{ shape = "box", size_m = [100, 1, 2], at_m = [90, 2.5] }]
route = [{ name = "lane", points_m = [[0, 0], [190, 0]] }])");
  const auto swerve = [&](const std::string& angle) {
    return -std::ranges::min(drive(lane, "12", {"--ai", "--probe-angle", angle})["y_m"]);
  };
  EXPECT_GT(swerve("20"), swerve("0") + 0.3);
}

TEST_F(Lab, TheAiLapsACourseOrAPlainRouteAndOtherwiseCruises) {
  Columns run = drive("circuit", "100", {"--ai", "--tick-rate", "30"});
  EXPECT_EQ(run["laps"].back(), 1);
  EXPECT_EQ(run["resets"].back(), 0);

  const std::string square = file("square.toml", R"(format = 1
terrain.size_m = [400, 400]
route = [{ name = "loop", closed = true, points_m = [[-40, 0], [40, 0], [40, 50], [-40, 50]] }])");
  run = drive(square, "30", {"--ai"});
  const auto lap_end = std::ranges::find(run["laps"], 1) - run["laps"].begin();
  EXPECT_LT(length(Vec2{run["x_m"].at(lap_end), run["y_m"].at(lap_end)}), 3);
  EXPECT_GT(std::ranges::max(run["y_m"]), 45);

  run = drive(flat(), "10", {"--ai"});
  EXPECT_GT(std::ranges::max(run["speed_mps"]), 10);
  EXPECT_EQ(run["laps"].back(), 0);
  const Arguments both{"--ai", "--inputs", file("in.csv", "time_s\n0\n")};
  EXPECT_EQ(run_to_end("switchback-lab", driving(flat(), "1", both)).status, 2);
}

TEST_F(Lab, AnAiDriverGoesToAPointOrSaysWhyNot) {
  const std::string level = file("block.toml", R"(format = 1
    terrain.size_m = [400, 400]
    solid = [{ shape = "box", at_m = [-40, 0], size_m = [20, 40, 3] }])");
  const auto go = [&](const Arguments& more, const std::string& seconds = "40") {
    return run_to_end("switchback-lab", driving(level, seconds, more),
                      {{"XDG_CACHE_HOME", folder().path("cache")}});
  };
  EXPECT_THAT(go({"--ai", "--to", "-80,0"}).errors, HasSubstr("arrived at"));
  const std::string log = read_text(out());
  const CsvFile csv(log, out());
  EXPECT_NEAR(csv.number(csv.row(csv.row_count() - 1).cells.at(1)), -80, 3);
  EXPECT_FALSE(std::filesystem::is_empty(folder().path("cache/switchback/navigation")));
  go({"--ai", "--to", "-80,0"});
  EXPECT_TRUE(read_text(out()) == log) << "the cache changed the run";

  EXPECT_THAT(go({"--ai", "--to", "-80,0"}, "1").errors, HasSubstr("more --seconds"));
  const ProcessResult cut_off = go({"--ai", "--to", "-40,0"});
  EXPECT_EQ(cut_off.status, 1);
  EXPECT_THAT(cut_off.errors, HasSubstr("-40,0 cannot be reached: every way there"));
  EXPECT_EQ(go({"--ai", "--to", "900,0"}).status, 2);
  EXPECT_EQ(go({"--to", "9,0"}).status, 2);
}

}  // namespace
}  // namespace switchback
