// The tables that users write: the lab's inputs, tracks, and traces of a link.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/net/link_spec.h"
#include "server/tools/import/track/lap_finder.h"
#include "server/tools/import/track/line_cleanup.h"
#include "server/tools/lab/input_script.h"
#include "tests/fuzz/support/seed_content.h"
#include "tests/fuzz/support/target.h"
#include "tests/support/process/files.h"

namespace switchback::fuzz {
namespace {

constexpr std::array kTimes{0.0, 0.02, 1.5, 1e9};

// As people and their programs save a table that has commas and decimal points.
Seeds spellings_of(const std::string& text) {
  std::string european = "\xef\xbb\xbf";
  std::string tabs;
  std::string wide = "\xff\xfe";
  for (const char c : text) {
    european += c == ',' ? ';' : c == '.' ? ',' : c;
    tabs += c == ',' ? "\t" : c == '\n' ? "\r\n" : std::string(1, c);
    wide += {c, '\0'};
  }
  return {copy_of(text), copy_of(european), copy_of(tabs), copy_of(wide)};
}

bool run_input_script(ByteView bytes) {
  const InputScript script(text_of(bytes), "inputs.csv");
  for (const double time : kTimes) {
    require(script.at(time) == sanitized(script.at(time)), "every control is in range");
  }
  return true;
}

Seeds input_seeds() {
  return spellings_of(
      "# A lap\ntime_s,throttle,\"Steer\",handbrake,shift_up,note\n0,1,0,0,,go\n"
      "0.5,50%,-0.25,true,1,\"a \"\"b\"\"\"\n2,-1,1,0,0\n");
}

bool run_track(ByteView bytes) {
  importer::ImportJob job(
      {scratch_folder().write("track.csv", text_of(bytes)), scratch_folder().path("out")});
  importer::TrackFile track = importer::is_map_file(text_of(bytes))
                                  ? importer::read_map_track(text_of(bytes), {}, job)
                                  : importer::read_csv_track(text_of(bytes), {}, job);
  require(track.points.size() >= 2, "a track has two points");
  for (importer::TrackPoint& point : track.points) {
    require(std::isfinite(length(point.at) + point.left + point.right), "a point is finite");
    point.left = point.right = 4;  // the importer goes no further with an absurd one
  }
  importer::merge_stops(track.points);
  const bool closed = importer::trim_to_one_lap(track.points, std::nullopt, job);
  importer::road_along(track.points, closed);
  return true;
}

Seeds track_seeds() {
  std::string meters = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n";
  std::string degrees = "Yard\nLatitude (deg),Longitude (deg),Width (ft)\n";
  std::string bare;
  int number = 0;
  for (const Vec2 at : yard()->routes[0].points) {
    meters += fmt::format("{},{},4.5,4\n", at.x, at.y);
    degrees += fmt::format("{:.5f},{:.5f},30\n", 45 + at.y / 1e5, 9 + at.x / 1e5);
    bare += fmt::format("{} {} {}\n", ++number, at.x, at.y);
  }
  Seeds seeds = spellings_of(meters);
  seeds.insert(seeds.end(), {copy_of(degrees), copy_of(bare)});
  for (
      const char* map :
      {R"({"type":"Feature","properties":{"name":"a","width":"9"},"geometry":{"type":"MultiLineString",)"
       R"("coordinates":[[[9,45,1],[9.01,45]],[[9.01,45],[9.02,45.01]]]}})",
       R"(<gpx><trk><trkseg><trkpt lat="45" lon="9"><ele>1</ele></trkpt>)"
       R"(<trkpt lat="45.01" lon="9"/></trkseg></trk></gpx>)",
       "<kml><LineString><coordinates>9,45,1 9.01,45</coordinates></LineString>"
       "<gx:Track><gx:coord>9 45 0</gx:coord></gx:Track></kml>"}) {
    seeds.push_back(copy_of(map));
  }
  return seeds;
}

bool run_trace(ByteView bytes) {
  const LinkTrace trace = parse_link_trace(text_of(bytes), "trace.csv");
  require(std::ranges::is_sorted(trace.samples, {}, &LinkTrace::Sample::time), "time runs on");
  for (const double time : kTimes) {
    require(trace.rtt_at(time) >= 0 && trace.rtt_at(time) <= 60, "a round trip is in range");
  }
  return true;
}

Seeds trace_seeds() {
  Seeds seeds = spellings_of("sent_ms,\"RTT\"\n0,40.5\n20,61\n10,55\n");
  seeds.push_back(copy_of("# sent received rtt\n1000 1040 40\n1020 1075 55"));
  return seeds;
}

}  // namespace

Target csv_target() {
  return {"csv",
          {{'i', run_input_script, input_seeds},
           {'t', run_track, track_seeds},
           {'l', run_trace, trace_seeds}},
          {"1e308", "-1e308", "5e-324", "1e10", "nan", "inf", "1,250", "#N/A", "\xe2\x88\x92",
           "\xc2\xa0", "\xfe\xff", "brake", "lon", "lat", "km", "delay"}};
}

}  // namespace switchback::fuzz
