#include "common/content/road/center_line.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <utility>
#include "common/core/assert.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

Route without_repeats(const Route& route) {
  constexpr double kSamePlace = 0.01;
  Route kept{.closed = route.closed};
  for (std::size_t i = 0; i < route.points.size(); ++i) {
    const Vec2 point = route.points[i];
    if (!kept.points.empty() && length(point - kept.points.back()) < kSamePlace) continue;
    kept.points.push_back(point);
    kept.widths.push_back(route.width_at(i));
  }
  while (route.closed && kept.points.size() > 1 &&
         length(kept.points.back() - kept.points.front()) < kSamePlace) {
    kept.points.pop_back();
    kept.widths.pop_back();
  }
  return kept;
}

// From a point to the next. Past the end of an open route, it is the nearest that there is.
Vec2 segment_of(const Route& route, std::ptrdiff_t number) {
  const std::ptrdiff_t count = std::ssize(route.points);
  const auto from = static_cast<std::size_t>(
      route.closed ? (number + count) % count : std::clamp<std::ptrdiff_t>(number, 0, count - 2));
  return route.points[(from + 1) % route.points.size()] - route.points[from];
}

// A long leg beside a short one is a straight beside a bend, from which a spline would bulge by a
// quarter of the leg times the turn between them. This gives the distances from their joint, each
// twice the last, of points that hold it straight.
std::vector<double> extra_knots_on(Vec2 leg, Vec2 neighbor) {
  constexpr double kMaxBulge = 1;
  std::vector<double> distances;
  if (std::abs(cross(leg, neighbor)) / length(neighbor) / 4 < kMaxBulge) return distances;
  double knot = length(neighbor);
  while (knot > 0 && knot < length(leg) / 3) {
    distances.push_back(knot);
    knot *= 2;
  }
  return distances;
}

Route with_knots_on_straights(const Route& route) {
  Route knotted{.closed = route.closed};
  const std::size_t count = route.points.size();
  for (std::size_t i = 0; i < count; ++i) {
    const auto number = static_cast<std::ptrdiff_t>(i);
    const Vec2 leg = segment_of(route, number);
    const auto add = [&](double along) {
      knotted.points.push_back(route.points[i] + leg * (along / length(leg)));
      knotted.widths.push_back(
          mix(route.widths[i], route.widths[(i + 1) % count], along / length(leg)));
    };
    add(0);
    if (!route.closed && i + 1 == count) break;
    for (const double knot : extra_knots_on(leg, segment_of(route, number - 1))) add(knot);
    std::vector<double> from_end = extra_knots_on(leg, segment_of(route, number + 1));
    std::ranges::reverse(from_end);
    for (const double knot : from_end) add(length(leg) - knot);
  }
  return knotted;
}

// The tangents of a cubic spline by chord length, whose curvature has no jumps and is 0 at an open
// end. Each equation leans twice as much on its own tangent as on its neighbors', so each sweep at
// least halves the error.
std::vector<Vec2> tangents_of(const Route& route) {
  constexpr int kSweeps = 24;
  const std::size_t count = route.points.size();
  std::vector<Vec2> tangents(count);
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (std::size_t i = 0; i < count; ++i) {
      const Vec2 in = segment_of(route, static_cast<std::ptrdiff_t>(i) - 1);
      const Vec2 out = segment_of(route, static_cast<std::ptrdiff_t>(i));
      double behind = length(out) / (length(in) + length(out));
      if (!route.closed && (i == 0 || i + 1 == count)) behind = i == 0 ? 0 : 1;
      tangents[i] = (in * (3 / length(in)) - tangents[(i + count - 1) % count]) * (behind / 2) +
                    (out * (3 / length(out)) - tangents[(i + 1) % count]) * ((1 - behind) / 2);
    }
  }
  return tangents;
}

Route finely_sampled(const Route& knots, double step) {
  const std::size_t count = knots.points.size();
  const std::vector<Vec2> tangents = tangents_of(knots);
  Route fine{.closed = knots.closed};
  for (std::size_t from = 0; from < count - (knots.closed ? 0 : 1); ++from) {
    const std::size_t to = (from + 1) % count;
    const Vec2 run = knots.points[to] - knots.points[from];
    const Vec2 leaving = tangents[from] * length(run);
    const Vec2 arriving = tangents[to] * length(run);
    const auto pieces = static_cast<int>(std::ceil(length(run) / step));
    for (int piece = 0; piece < pieces; ++piece) {
      const double t = static_cast<double>(piece) / pieces;
      fine.points.push_back(knots.points[from] + run * smoothstep(t) +
                            (leaving * (1 - t) - arriving * t) * (t * (1 - t)));
      fine.widths.push_back(mix(knots.widths[from], knots.widths[to], t));
    }
  }
  if (!knots.closed) {
    fine.points.push_back(knots.points.back());
    fine.widths.push_back(knots.widths.back());
  }
  return fine;
}

}  // namespace

CenterLine::CenterLine(const Route& route) : route_(route), distances_{0} {
  const std::vector<Vec2>& points = route.points;
  for (std::size_t i = 1; i < points.size() + (route.closed ? 1 : 0); ++i) {
    distances_.push_back(distances_.back() +
                         switchback::length(points[i % points.size()] - points[i - 1]));
  }
}

Station CenterLine::without_direction(double along) const {
  SB_ASSERT(route_.points.size() >= 2);
  if (route_.closed && length() > 0) along -= length() * std::floor(along / length());
  const auto end = std::upper_bound(distances_.begin() + 1, distances_.end() - 1, along);
  const auto from = static_cast<std::size_t>(end - distances_.begin()) - 1;
  const std::size_t to = (from + 1) % route_.points.size();
  const double share = saturate((along - distances_[from]) / std::max(*end - end[-1], 1e-9));
  return {.at = route_.points[from] + (route_.points[to] - route_.points[from]) * share,
          .width = mix(route_.width_at(from), route_.width_at(to), share)};
}

Station CenterLine::station(double along) const {
  constexpr double kReach = 1.5;
  const Vec2 chord = without_direction(along + kReach).at - without_direction(along - kReach).at;
  Station station = without_direction(along);
  station.ahead = normalized(Vec3{chord.x, chord.y, 0}, kForward).xy();
  return station;
}

double point_spacing(const Route& route) {
  const double narrowest = route.widths.empty() ? route.width : std::ranges::min(route.widths);
  // A spline is less than twice as long as the legs between its points.
  return std::max(std::clamp(narrowest / 3, 0.5, 3.0),
                  2 * CenterLine(route).length() / kMaxRoutePoints);
}

Route splined(const Route& route) { return splined(route, point_spacing(route)); }

Route splined(const Route& route, double spacing) {
  Route even{.name = route.name,
             .closed = route.closed,
             .width = route.width,
             .wreck_hints = route.wreck_hints};
  const Route knots = without_repeats(route);
  if (knots.points.size() < (route.closed ? 3U : 2U)) return even;

  const Route fine = finely_sampled(with_knots_on_straights(knots), spacing / 8);
  const CenterLine line(fine);
  const int legs = std::max(3, static_cast<int>(std::ceil(line.length() / spacing)));
  for (int i = 0; i < legs + (route.closed ? 0 : 1); ++i) {
    const Station station = line.station(line.length() * i / legs);
    even.points.push_back(station.at);
    if (!route.widths.empty()) even.widths.push_back(station.width);
  }
  if (!even.widths.empty()) even.width = std::ranges::min(even.widths);
  return even;
}

std::vector<double> splined_values(Route route, std::vector<double> values, double spacing) {
  route.widths = std::move(values);
  return splined(route, spacing).widths;
}

std::vector<double> blurred(std::vector<double> values, std::size_t radius, bool closed) {
  const std::size_t count = values.size();
  radius = std::min(radius, count / 8);
  for (int pass = 0; pass < 3; ++pass) {
    std::vector<double> sums{0};
    for (std::size_t i = radius; i > 0; --i) {
      sums.push_back(closed ? values[count - i] : 2 * values.front() - values[i]);
    }
    sums.insert(sums.end(), values.begin(), values.end());
    for (std::size_t i = 1; i <= radius; ++i) {
      sums.push_back(closed ? values[i - 1] : 2 * values.back() - values[count - 1 - i]);
    }
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    for (std::size_t i = 0; i < count; ++i) {
      values[i] = (sums[i + 2 * radius + 1] - sums[i]) / static_cast<double>(2 * radius + 1);
    }
  }
  return values;
}

}  // namespace switchback
