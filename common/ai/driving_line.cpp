#include "common/ai/driving_line.h"

#include <algorithm>
#include <cmath>

#include "common/ai/planar_geometry.h"
#include "common/core/assert.h"
#include "common/level/route_floor.h"

namespace switchback {
namespace {

constexpr double kMaxLinePoints = 100'000;
constexpr double kLineEdgeRoom = 2.4;     // m from the line to the road's edge
constexpr double kMaxLeeway = 6;          // m
constexpr double kHeadingWeight = 1.5;    // m of distance
constexpr double kOtherFloorWeight = 30;  // likewise
constexpr int kSweeps = 30;

struct Knot {
  Vec2 at;
  Vec2 middle;  // of the road
  double width = 0;
  std::optional<double> height;
};

Knot between(const Knot& a, const Knot& b, double share) {
  return {mix(a.at, b.at, share), mix(a.middle, b.middle, share), mix(a.width, b.width, share),
          height_between(a.height, b.height, share)};
}

double length_of(const std::vector<Knot>& knots) {
  double total = 0;
  for (std::size_t i = 1; i < knots.size(); ++i) total += length(knots[i].at - knots[i - 1].at);
  return total;
}

// With the same two ends.
std::vector<Knot> evenly_spaced(const std::vector<Knot>& knots, std::size_t spans) {
  const double spacing = length_of(knots) / static_cast<double>(spans);
  std::vector<Knot> even;
  double along = 0;
  for (std::size_t i = 1; i < knots.size(); ++i) {
    const double span = length(knots[i].at - knots[i - 1].at);
    for (; along < span && even.size() < spans; along += spacing) {
      even.push_back(between(knots[i - 1], knots[i], along / span));
    }
    along -= span;
  }
  even.resize(spans + 1, knots.back());
  return even;
}

// The sum of squared second differences is least where each fourth difference is zero. Gauss-Seidel
// sweeps move each knot there, as far as its leeway allows. Long strides go first, since a short
// one takes very many sweeps to shape a long bend.
void relax(std::vector<Knot>& knots, bool closed, std::optional<double> leeway) {
  const auto spans = std::ssize(knots) - 1;
  // Past its end, an open line goes on as its own image through that end.
  const auto place = [&](std::ptrdiff_t i) {
    if (i < 0) return closed ? knots[i + spans].at : knots[0].at * 2 - knots[-i].at;
    if (i < spans) return knots[i].at;
    return closed ? knots[i - spans].at : knots[spans].at * 2 - knots[2 * spans - i].at;
  };
  for (const std::ptrdiff_t stride : {24, 16, 11, 8, 6, 4, 3, 2, 1}) {
    for (int sweep = 0; sweep < kSweeps && 8 * stride <= spans; ++sweep) {
      for (std::ptrdiff_t i = closed ? 0 : 1; i < spans; ++i) {
        Knot& knot = knots[i];
        const Vec2 near = place(i - stride) + place(i + stride);
        const Vec2 far = place(i - 2 * stride) + place(i + 2 * stride);
        const Vec2 offset = (near * 4 - far) * (1.0 / 6) - knot.middle;
        const double most = leeway.value_or(
            std::min(std::max(knot.width / 2 - kLineEdgeRoom, knot.width / 10), kMaxLeeway));
        knot.at = knot.middle + (dot(offset, offset) > most * most ? unit(offset) * most : offset);
      }
    }
  }
  if (closed) knots.back() = knots.front();
}

double match_cost(const LinePoint& point, const Position& place, Vec2 heading) {
  return length(point.at - place) + kHeadingWeight * (1 - dot(point.direction, heading)) +
         (is_on_other_floor(place.z, point.height) ? kOtherFloorWeight : 0);
}

}  // namespace

DrivingLine::DrivingLine(const Route& route, std::optional<double> leeway) : closed_(route.closed) {
  SB_ASSERT(!route.points.empty());
  std::vector<Knot> knots;
  double narrowest = route.width_at(0);
  for (std::size_t i = 0; i < route.points.size(); ++i) {
    knots.push_back({route.points[i], route.points[i], route.width_at(i), route.height_at(i)});
    narrowest = std::min(narrowest, route.width_at(i));
  }
  if (closed_) knots.push_back(knots.front());
  const double wanted = length_of(knots) / std::clamp(narrowest / 4, 0.5, 2.0);
  const auto spans = static_cast<std::size_t>(std::clamp(std::ceil(wanted), 2.0, kMaxLinePoints));
  knots = evenly_spaced(knots, spans);
  relax(knots, closed_, leeway);
  knots = evenly_spaced(knots, spans);
  spacing_ = std::max(length_of(knots) / static_cast<double>(spans), 1e-6);

  for (std::size_t i = 0; i <= spans; ++i) {
    const Knot& knot = knots[i];
    const std::size_t before = i > 0 ? i - 1 : (closed_ ? spans - 1 : 0);
    const std::size_t after = i < spans ? i + 1 : (closed_ ? 1 : spans);
    const Vec2 direction = unit(knots[after].at - knots[before].at);
    const double turn = before == i || after == i
                            ? 0
                            : turn_between(knot.at - knots[before].at, knots[after].at - knot.at);
    points_.push_back({knot.at, direction, turn / spacing_, cross(direction, knot.at - knot.middle),
                       knot.width, knot.height});
  }
}

LinePoint DrivingLine::at(double along) const {
  const double within = closed_ ? along - length() * std::floor(along / length()) : along;
  const double steps = std::clamp(within, 0.0, length()) / spacing_;
  const std::size_t i = std::min(static_cast<std::size_t>(steps), points_.size() - 2);
  const double t = steps - static_cast<double>(i);
  const LinePoint& a = points_[i];
  const LinePoint& b = points_[i + 1];
  // A cubic Hermite span: the chord, plus what the two directions add to it.
  const Vec2 chord = b.at - a.at;
  const Vec2 bow =
      (a.direction * spacing_ - chord) * (1 - t) - (b.direction * spacing_ - chord) * t;
  return {a.at + chord * t + bow * (t * (1 - t)),
          unit(mix(a.direction, b.direction, t)),
          mix(a.curvature, b.curvature, t),
          mix(a.offset, b.offset, t),
          mix(a.width, b.width, t),
          height_between(a.height, b.height, t)};
}

// By bisection. No part of a stretch is farther from its middle than half its length, which rules
// most stretches out whole.
double DrivingLine::nearest(const Position& place, Vec2 heading, double from, double to) const {
  double best = from;
  double least = match_cost(at(from), place, heading);
  const auto search = [&](const auto& self, double middle, double half) -> void {
    const LinePoint point = at(middle);
    if (const double cost = match_cost(point, place, heading); cost < least) {
      least = cost;
      best = middle;
    }
    if (half < spacing_ || switchback::length(point.at - place) - half >= least) return;
    const double first = sign(dot(place - point.at, point.direction)) * half / 2;
    self(self, middle + first, half / 2);
    self(self, middle - first, half / 2);
  };
  search(search, (from + to) / 2, (to - from) / 2);
  const LinePoint point = at(best);
  best += clamp_abs(dot(place - point.at, point.direction), 2 * spacing_);
  return closed_ ? best : std::clamp(best, 0.0, length());
}

}  // namespace switchback
