#include "common/content/level/center_line.h"

#include <algorithm>
#include <cmath>
#include <numeric>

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

// The tangent of a centripetal Catmull-Rom spline, whose parameter grows by the square root of each
// leg's length. That keeps a long leg beside short ones nearly straight, and makes no loops.
Vec2 tangent_at(const Route& route, std::size_t point) {
  const std::size_t count = route.points.size();
  Vec2 in = route.points[point] - route.points[(point + count - 1) % count];
  Vec2 out = route.points[(point + 1) % count] - route.points[point];
  if (!route.closed && point == 0) in = out;
  if (!route.closed && point == count - 1) out = in;
  const double before = std::sqrt(length(in));
  const double after = std::sqrt(length(out));
  return (in * (after / before) + out * (before / after)) * (1 / (before + after));
}

Route finely_sampled(const Route& knots, double step) {
  const std::size_t count = knots.points.size();
  Route fine{.closed = knots.closed};
  for (std::size_t from = 0; from < count - (knots.closed ? 0 : 1); ++from) {
    const std::size_t to = (from + 1) % count;
    const Vec2 run = knots.points[to] - knots.points[from];
    const Vec2 leaving = tangent_at(knots, from) * std::sqrt(length(run));
    const Vec2 arriving = tangent_at(knots, to) * std::sqrt(length(run));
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

Route splined(const Route& route) {
  Route even{.name = route.name, .closed = route.closed, .width = route.width};
  const Route knots = without_repeats(route);
  if (knots.points.size() < (route.closed ? 3U : 2U)) return even;

  const double spacing = point_spacing(knots);
  const Route fine = finely_sampled(knots, spacing / 8);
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
