// A corner at P, between the directions `in` and `out`, is the Bézier curve
//   P - in cut (1 - t)² + out cut t²,   for t from 0 to 1 as `along` grows by 2 cut.
// Its derivative by `along` is d = in (1 - t) + out t, and its curvature in × out / (2 cut |d|³).
#include "common/level/rail_line.h"

#include <algorithm>
#include <limits>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/level/level.h"
#include "common/level/route_floor.h"

namespace switchback {
namespace {

constexpr double kSamePoint = 0.01;     // m
constexpr double kMaxCut = 12;          // m
constexpr double kMinRailSpeed = 1;     // m/s, in a bend however tight
constexpr double kMaxRailSpeed = 1000;  // m/s
constexpr double kMinStretch = 0.05;

double corner_stretch(Vec2 in, Vec2 out, double t) {
  return std::max(length(in * (1 - t) + out * t), kMinStretch);
}

double corner_curvature(Vec2 in, Vec2 out, double cut, double stretch) {
  return cross(in, out) / (2 * cut * stretch * stretch * stretch);
}

// How far before and after its middle a bend's speed holds. Only a long one's ends are gentle.
double hold_distance(double cut) { return std::max(0.0, cut - 3); }

double speed_after(double speed, double meters) {
  return std::sqrt(square(speed) + 2 * kRailAcceleration * std::max(0.0, meters));
}

}  // namespace

double RailPoint::stretch_at(double offset) const {
  return stretch * std::max(1 + curvature * offset, 0.3);
}

RailLine::RailLine(const Route& route, bool reverse) : closed_(route.closed) {
  const std::size_t count = route.points.size();
  knots_.push_back({route.points[reverse ? count - 1 : 0]});
  heights_.push_back(route.height_at(reverse ? count - 1 : 0));
  for (std::size_t i = 1; i < count + (closed_ ? 1 : 0); ++i) {
    const std::size_t index = reverse ? count - 1 - i % count : i % count;
    const Vec2 point = route.points[index];
    Knot& last = knots_.back();
    const double size = switchback::length(point - last.point);
    if (size < kSamePoint) continue;
    last.out = (point - last.point) * (1 / size);
    knots_.push_back({point, last.out, last.out, last.along + size});
    heights_.push_back(route.height_at(index));
  }
  if (knots_.size() < 2) return;
  knots_.front().in = closed_ ? knots_.back().in : knots_.front().out;
  if (closed_) knots_.back().out = knots_.front().out;
  round_corners();
  spread_speed_limits();
}

void RailLine::round_corners() {
  const std::size_t last = knots_.size() - 1;
  const auto size_of = [&](std::size_t i) { return knots_[i + 1].along - knots_[i].along; };
  for (std::size_t i = 0; i <= last; ++i) {
    Knot& knot = knots_[i];
    knot.cut = std::min({size_of((i + last - 1) % last) / 2, size_of(i % last) / 2, kMaxCut});
    const double sharpest = std::abs(
        corner_curvature(knot.in, knot.out, knot.cut, corner_stretch(knot.in, knot.out, 0.5)));
    knot.speed_limit = std::clamp(std::sqrt(kRailSideAcceleration / std::max(sharpest, 1e-9)),
                                  kMinRailSpeed, kMaxRailSpeed);
  }
  if (closed_) return;
  knots_.back().speed_limit = kMinRailSpeed;
  knots_.back().cut = std::min(knots_.back().cut, 1.0);
}

// So that each limit can be reached by braking from the one before. A lap goes round twice.
void RailLine::spread_speed_limits() {
  for (int round = 0; round < (closed_ ? 2 : 1); ++round) {
    if (closed_) knots_.back().speed_limit = knots_.front().speed_limit;
    for (std::size_t i = knots_.size() - 1; i > 0; --i) {
      Knot& before = knots_[i - 1];
      const double room =
          knots_[i].along - hold_distance(knots_[i].cut) - before.along - hold_distance(before.cut);
      before.speed_limit = std::min(before.speed_limit, speed_after(knots_[i].speed_limit, room));
    }
  }
}

RailPoint RailLine::at(double along) const {
  SB_ASSERT(length() > 0);
  along = closed_ ? along - length() * std::floor(along / length()) : along;
  along = std::clamp(along, 0.0, length());
  const auto after = std::upper_bound(knots_.begin() + 1, knots_.end() - 1, along,
                                      [](double s, const Knot& knot) { return s < knot.along; });
  const Knot& from = *(after - 1);
  const Knot& to = *after;
  const double straight = to.along - to.cut - from.along - from.cut;
  RailPoint point{.along = along,
                  .segment = static_cast<std::uint32_t>(after - 1 - knots_.begin()),
                  .at = from.point + from.out * (along - from.along),
                  .tangent = from.out,
                  .speed_limit = std::min(
                      {speed_after(from.speed_limit, along - from.along - hold_distance(from.cut)),
                       speed_after(to.speed_limit, to.along - along - hold_distance(to.cut)),
                       speed_after(std::max(from.speed_limit, to.speed_limit), straight)})};
  const Knot& corner = along - from.along < to.along - along ? from : to;
  const double t = 0.5 + (along - corner.along) / (2 * corner.cut);
  if (t <= 0 || t >= 1) return point;
  point.at = corner.point + (corner.out * square(t) - corner.in * square(1 - t)) * corner.cut;
  point.stretch = corner_stretch(corner.in, corner.out, t);
  point.tangent = (corner.in * (1 - t) + corner.out * t) * (1 / point.stretch);
  point.curvature = corner_curvature(corner.in, corner.out, corner.cut, point.stretch);
  return point;
}

std::optional<double> RailLine::height_at(const RailPoint& point) const {
  const std::size_t from = point.segment;
  const double share =
      (point.along - knots_[from].along) / (knots_[from + 1].along - knots_[from].along);
  return height_between(heights_[from], heights_[from + 1], share);
}

double RailLine::along_segment(Vec2 place, std::size_t segment) const {
  const Knot& from = knots_[segment];
  return std::clamp(from.along + dot(place - from.point, from.out), from.along,
                    knots_[segment + 1].along);
}

// Newton's method, from the nearest place on the straight segment.
RailPoint RailLine::nearest(Vec2 place, std::uint32_t segment) const {
  RailPoint point = at(along_segment(place, std::min<std::size_t>(segment, knots_.size() - 2)));
  for (int i = 0; i < 4; ++i) {
    const Vec2 away = place - point.at;
    const double ahead = dot(away, point.tangent);
    if (std::abs(ahead) < 1e-3) break;
    point = at(point.along + ahead / point.stretch_at(cross(away, point.tangent)));
  }
  return point;
}

RailPoint RailLine::nearest(const Position& place) const {
  constexpr double kOtherFloor = 30;  // m of distance that it counts as
  std::uint32_t best = 0;
  double nearest_squared = std::numeric_limits<double>::max();
  for (std::uint32_t i = 0; i + 1 < knots_.size(); ++i) {
    const Knot& from = knots_[i];
    const Vec2 away = place - from.point - from.out * (along_segment(place, i) - from.along);
    const double squared =
        dot(away, away) + (is_on_other_floor(place.z, heights_[i]) ? square(kOtherFloor) : 0);
    if (squared >= nearest_squared) continue;
    nearest_squared = squared;
    best = i;
  }
  return nearest(place, best);
}

}  // namespace switchback
