#include "server/tools/import/track/lap_finder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "common/content/road/center_line.h"
#include "common/content/road/point_grid.h"
#include "common/core/scalar.h"
#include "server/tools/import/track/line_cleanup.h"

namespace switchback::importer {
namespace {

constexpr double kSamePlace = 0.05;

bool lies_near(Vec2 at, const std::vector<TrackPoint>& points, std::size_t count, double reach) {
  for (std::size_t i = 1; i < count; ++i) {
    const Vec2 run = points[i].at - points[i - 1].at;
    const Vec2 offset = at - points[i - 1].at;
    if (length(offset - run * saturate(dot(offset, run) / (dot(run, run) + 1e-12))) < reach) {
      return true;
    }
  }
  return false;
}

// How many points come before the line crosses its start again, to end on its own track.
std::optional<std::size_t> first_lap_size(const std::vector<TrackPoint>& points) {
  const Route route = route_of(points, false);
  const Station start = CenterLine(route).station(0);
  double travel = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Vec2 from = points[i - 1].at - start.at;
    const Vec2 to = points[i].at - start.at;
    travel += length(to - from);
    const double before = dot(from, start.ahead) + kSamePlace;
    const double after = dot(to, start.ahead) + kSamePlace;
    if (travel < 5 * start.width || before >= 0 || after < 0) continue;
    const Vec2 crossing = from + (to - from) * (before / (before - after));
    if (length(crossing) > start.width / 2 || after - before < 0.8 * length(to - from)) continue;
    if (!lies_near(points.back().at, points, i, start.width / 2)) break;
    return i;
  }
  return std::nullopt;
}

// The ends are about as close as other neighbors, or very close for the length of the line.
bool ends_meet(const std::vector<TrackPoint>& points) {
  double total = 0;
  double longest = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double leg = length(points[i].at - points[i - 1].at);
    total += leg;
    longest = std::max(longest, leg);
  }
  const Vec2 gap = points.front().at - points.back().at;
  const auto runs_along_gap = [&](Vec2 leg) {
    return dot(leg, gap) > 0.9 * length(leg) * length(gap);
  };
  // A wide gap can only be a straight, which the line enters and leaves without turning.
  const bool is_straight = runs_along_gap(points[1].at - points[0].at) &&
                           runs_along_gap(points.back().at - points[points.size() - 2].at);
  return (is_straight || length(gap) <= 0.4 * total) &&
         length(gap) <= std::max(1.5 * longest, 0.02 * total);
}

// More than an altimeter drifts, as on a spiral ramp.
bool climbs_throughout(const std::vector<TrackPoint>& points) {
  double total = 0;
  for (std::size_t i = 1; i < points.size(); ++i) total += length(points[i].at - points[i - 1].at);
  return std::abs(points.back().height - points.front().height) > 10 + 0.02 * total;
}

struct Lap {
  std::size_t first = 0;
  std::size_t end = 0;
  Vec2 gap;  // across the road, from its start to its end
};

// Evenly spaced places along the line, as far as a few dozen laps go.
struct LineSamples {
  static constexpr double kSpacing = 4;
  static constexpr std::size_t kMaxPlaces = 50'000;
  std::vector<Vec2> places;
  std::vector<std::size_t> next_points;

  explicit LineSamples(const std::vector<TrackPoint>& points) {
    double along = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
      const Vec2 leg = points[i].at - points[i - 1].at;
      for (; along < length(leg) && places.size() < kMaxPlaces; along += kSpacing) {
        places.push_back(points[i - 1].at - points[0].at + leg * (along / length(leg)));
        next_points.push_back(i);
      }
      along -= length(leg);
    }
  }
};

// Where the line comes back onto itself, going the same way, and stays there. It may start and end
// anywhere, such as in the pits.
std::optional<Lap> repeated_lap(const std::vector<TrackPoint>& points) {
  constexpr std::size_t kShortestLap = 25;  // samples
  constexpr std::size_t kShortestRepeat = 15;
  constexpr double kMaxVisits = 1e8;
  const LineSamples samples(points);
  const std::vector<Vec2>& places = samples.places;
  const double width = std::min(points[0].left + points[0].right, 15.0);
  const PointGrid grid(places, width);
  if (grid.cost() > kMaxVisits) return std::nullopt;
  const auto ahead = [&](std::size_t i) {
    return normalized(Vec3{places[i + 1].x - places[i].x, places[i + 1].y - places[i].y, 0}).xy();
  };
  std::vector<std::size_t> earlier(places.size());  // the first sample that each one repeats
  std::vector<std::size_t> repeats_before{0};
  for (std::size_t i = 0; i + 1 < places.size(); ++i) {
    earlier[i] = i;
    grid.for_each_near(places[i], [&](std::size_t j) {
      const Vec2 apart = places[i] - places[j];
      if (j + kShortestLap < i && j < earlier[i] && length(apart) < 0.75 * width &&
          std::abs(dot(apart, ahead(j))) < LineSamples::kSpacing && dot(ahead(i), ahead(j)) > 0.8)
        earlier[i] = j;
    });
    repeats_before.push_back(repeats_before.back() + (earlier[i] < i ? 1 : 0));
  }
  for (std::size_t i = 0; i + 1 < places.size(); ++i) {
    const std::size_t run = std::min(4 * (i - earlier[i]), 7 * (places.size() - 1 - i)) / 10;
    if (run < kShortestRepeat || 5 * (repeats_before[i + run] - repeats_before[i]) < 4 * run)
      continue;
    const auto gap_at = [&](std::size_t k) {
      return cross(ahead(earlier[k]), places[k] - places[earlier[k]]);
    };
    std::size_t joint = i;
    for (std::size_t k = i; k < i + run; ++k) {
      if (earlier[k] < k && std::abs(gap_at(k)) < std::abs(gap_at(joint))) joint = k;
    }
    const Vec2 way = ahead(earlier[joint]);
    const Lap lap{samples.next_points[earlier[joint] + 1], samples.next_points[joint - 1],
                  Vec2{-way.y, way.x} * gap_at(joint)};
    return lap.first + 2 < lap.end ? std::optional(lap) : std::nullopt;
  }
  return std::nullopt;
}

// As a surveyor closes a traverse: each point takes its share of the error.
void spread_error(std::vector<TrackPoint>& points, Vec2 gap) {
  constexpr double kSteepestJoint = 0.15;
  const double rise = points.back().height - points.front().height;
  const bool has_drifted =
      std::abs(rise) > 1 + kSteepestJoint * length(points.back().at - points.front().at);
  std::vector<double> travel{0};
  for (std::size_t i = 1; i < points.size(); ++i)
    travel.push_back(travel.back() + length(points[i].at - points[i - 1].at));
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double share = travel[i] / std::max(travel.back(), kSamePlace);
    points[i].at = points[i].at - gap * share;
    if (has_drifted) points[i].height -= rise * share;
  }
}

// It starts beside the first of all the points.
void keep_only(const Lap& lap, std::vector<TrackPoint>& points) {
  const Vec2 start = points.front().at;
  points.resize(lap.end);
  points.erase(points.begin(), points.begin() + static_cast<std::ptrdiff_t>(lap.first));
  spread_error(points, lap.gap);
  std::ranges::rotate(points, std::ranges::min_element(points, {}, [&](const TrackPoint& point) {
                        return length(point.at - start);
                      }));
}

bool find_lap(std::vector<TrackPoint>& points, std::optional<bool> closed, ImportJob& job) {
  if (closed == false) return false;
  if (!closed && climbs_throughout(points)) {
    job.assume("it is point to point, as its ends are far apart in height (--closed)");
    return false;
  }
  const auto is_start = [&](const TrackPoint& point) {
    return length(point.at - points.front().at) < kSamePlace;
  };
  const bool repeats_start = is_start(points.back());
  while (points.size() > 2 && is_start(points.back())) points.pop_back();
  if (const auto size = first_lap_size(points)) {
    job.assume(fmt::format("the lap ends after {} points, as the other {} go round again", *size,
                           points.size() - *size));
    points.resize(*size);
    return true;
  }
  if (const auto lap = repeated_lap(points)) {
    job.assume(fmt::format("the lap is points {} to {}, as the line then runs on itself (--open)",
                           lap->first + 1, lap->end));
    keep_only(*lap, points);
    return true;
  }
  if (closed || repeats_start) return true;
  const bool is_lap = ends_meet(points);
  job.assume(fmt::format(
      "it is {}, as its ends are {:.0f} m apart ({})", is_lap ? "a lap" : "point to point",
      length(points.back().at - points.front().at), is_lap ? "--open" : "--closed"));
  return is_lap;
}

}  // namespace

bool trim_to_one_lap(std::vector<TrackPoint>& points, std::optional<bool> closed, ImportJob& job) {
  const bool is_lap = find_lap(points, closed, job);
  if (is_lap) spread_error(points, {});
  return is_lap;
}

}  // namespace switchback::importer
