#include "common/content/level/course_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>

#include "common/content/road/center_line.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

constexpr double kPoleGap = 6;  // from the start line back to the first place

// Cars stand on alternate sides, or in one column on a narrow road.
bool has_two_columns(double road_width) { return road_width >= 6.5; }
double grid_pitch(double road_width) { return has_two_columns(road_width) ? 5 : 10; }

double heading_of(const Station& station) {
  return degrees(trig::atan2(station.ahead.y, station.ahead.x));
}

// As many places as fit in `room`.
std::vector<SpawnPoint> lay_out_grid(const CenterLine& line, double start, double room,
                                     int places) {
  std::vector<SpawnPoint> grid;
  double behind = std::min(kPoleGap, room);
  for (int place = 0; place < places && behind <= room; ++place) {
    const Station station = line.station(start - behind);
    const double offset = has_two_columns(station.width) ? std::min(station.width / 4, 3.0) : 0;
    grid.push_back({station.to_left(place % 2 == 0 ? offset : -offset), heading_of(station)});
    behind += grid_pitch(station.width);
  }
  return grid;
}

// A bend of 20° is only 0.5% longer than its chord, so a shortcut between checkpoints gains little.
std::vector<Checkpoint> lay_out_checkpoints(const CenterLine& line, double start, double finish,
                                            double margin) {
  constexpr double kMaxTurn = radians(20);
  const double span = finish - start;
  const double min_gap = std::max(std::min(8.0, span / 8), span / 4000);
  const double max_gap = std::min(100.0, span / 4);
  const auto across = [&](const Station& station) {
    return Checkpoint{station.at, heading_of(station),
                      std::clamp(station.width + 2 * margin, 1.0, 1000.0)};
  };
  Station before = line.station(start);
  std::vector<Checkpoint> checkpoints{across(before)};
  const double step = min_gap / 8;
  double turn = 0;
  int steps_since = 0;
  for (int i = 1; i * step < span - min_gap; ++i) {
    const Station station = line.station(start + i * step);
    turn += length(station.ahead - before.ahead);
    before = station;
    if (++steps_since < 8 || (turn < kMaxTurn && steps_since * step < max_gap)) continue;
    checkpoints.push_back(across(station));
    turn = 0;
    steps_since = 0;
  }
  checkpoints.push_back(across(line.station(finish)));
  return checkpoints;
}

void lay_out(const RaceParams& race, const Route& route, Course& course,
             std::vector<Problem>& problems) {
  constexpr double kMinLength = 10;
  const CenterLine line(route);
  const double length = line.length();
  const double start = race.start_m.value_or(
      route.closed ? 0 : std::min(grid_length(race.grid_places, route.width), length / 2));
  const double finish = route.closed ? start + length : race.finish_m.value_or(length - kMinLength);
  if (route.closed && race.finish_m) {
    problems.push_back({"race.finish_m", "is only for an open route"});
  } else if (start > length || race.finish_m > length) {
    problems.push_back({start > length ? "race.start_m" : "race.finish_m",
                        fmt::format("is past the end of the route, at {:.0f} m", length)});
  } else if (finish - start < kMinLength) {
    problems.push_back({"race.route", fmt::format("leaves under {} m to race on", kMinLength)});
  } else {
    if (course.checkpoints.empty()) {
      course.checkpoints = lay_out_checkpoints(line, start, finish, race.margin_m);
      if (route.closed) course.checkpoints.pop_back();
    }
    if (course.grid.empty()) {
      const double room = route.closed ? length - kPoleGap : start;
      course.grid = lay_out_grid(line, start, room, race.grid_places);
    }
  }
}

// How far along the line the place nearest to `at` is.
double distance_along(const CenterLine& line, Vec2 at) {
  constexpr int kSteps = 100'000;
  double nearest = 0;
  double least = length(line.station(0).at - at);
  for (int step = 1; step <= kSteps; ++step) {
    const double along = line.length() * step / kSteps;
    const double gap = length(line.station(along).at - at);
    if (gap >= least) continue;
    least = gap;
    nearest = std::min(along, line.length());
  }
  return nearest;
}

}  // namespace

double grid_length(int places, double road_width) {
  return kPoleGap + places * grid_pitch(road_width);
}

void add_course(const RaceParams& race, Level& level, std::vector<Problem>& problems) {
  Course course{race.route, race.laps, race.checkpoints, race.grid};
  const Route* route = level.find_route(race.route);
  if (course.checkpoints.empty() || course.grid.empty()) {
    if (route == nullptr) {
      problems.push_back({"race.route", "is not the name of a road or a route of this level"});
      return;
    }
    // An invalid route is reported elsewhere.
    const std::size_t count = route->points.size();
    if (count < 2 || (!route->widths.empty() && route->widths.size() != count)) return;
    RaceParams placed = race;
    if (!race.checkpoints.empty()) {
      placed.start_m = distance_along(CenterLine(*route), race.checkpoints.front().at);
    }
    const std::size_t before = problems.size();
    lay_out(placed, *route, course, problems);
    if (problems.size() > before) return;
  }
  if (level.spawns.empty()) level.spawns = course.grid;
  level.course = course;
}

}  // namespace switchback
