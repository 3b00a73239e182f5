#include "common/level/racetrack.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

constexpr double kMinLegLength = 1e-3;  // m
// The cosine of the widest angle at which a route counts as passing through a gate.
constexpr double kMinAlignment = 0.7;
constexpr double kFar = std::numeric_limits<double>::max();

std::ptrdiff_t floor_divide(std::ptrdiff_t a, std::ptrdiff_t b) {
  return a / b - (a % b < 0 ? 1 : 0);
}

}  // namespace

double TrackPoint::heading() const { return trig::atan2(direction.y, direction.x); }

std::optional<double> Gate::crossing(Vec2 from, Vec2 to) const {
  const double before = dot(from - at, direction);
  const double after = dot(to - at, direction);
  if (before >= 0 || after < 0) return std::nullopt;
  const double share = before / (before - after);
  if (2 * std::abs(cross(direction, from + (to - from) * share - at)) > width) return std::nullopt;
  return share;
}

Racetrack::Racetrack(const Route& route, std::span<const Checkpoint> checkpoints)
    : closed_(route.closed) {
  const auto add_point = [&](Vec2 at, std::size_t like) {
    const double leg = points_.empty() ? 0 : switchback::length(at - points_.back());
    if (!points_.empty() && leg < kMinLegLength) return;
    distances_.push_back(points_.empty() ? 0 : distances_.back() + leg);
    points_.push_back(at);
    widths_.push_back(route.width_at(like));
    heights_.push_back(route.height_at(like));
  };
  for (std::size_t i = 0; i < route.points.size(); ++i) {
    add_point(route.points[i], i);
  }
  if (points_.size() == 1) add_point(points_.front() + Vec2{1, 0}, 0);
  if (closed_) add_point(points_.front(), 0);

  for (const Checkpoint& checkpoint : checkpoints) add_gate(checkpoint);
  if (closed_ && !gates_.empty()) {
    gates_.push_back(gates_.front());
    gates_.back().station = length();
  }
}

void Racetrack::add_gate(const Checkpoint& checkpoint) {
  const trig::SinCos turn = trig::sin_cos(radians(checkpoint.heading_deg));
  Gate gate{checkpoint.at, {turn.cos, turn.sin}, checkpoint.width};
  const bool is_start = gates_.empty();
  const double first = is_start ? 0 : gates_.back().station;
  const double last = closed_ ? length() : length() - origin_;
  const auto passing = station_of_passing(gate, first, last, !is_start);
  if (!passing && !stray_) stray_ = gates_.size();
  (is_start ? origin_ : gate.station) = passing ? *passing : nearest(gate.at, first, last).station;
  gates_.push_back(gate);
}

// Where the route first passes through the gate, or else where it does so nearest the middle.
std::optional<double> Racetrack::station_of_passing(const Gate& gate, double first, double last,
                                                    bool soonest) const {
  constexpr double kOverlap = 0.01;  // m, so that a gate at a leg's very end is found
  std::optional<double> best;
  double min_miss = kFar;
  for (std::ptrdiff_t leg = leg_at(first), end = leg_at(last); leg <= end; ++leg) {
    const TrackPoint start = on_leg(leg, -kOverlap);
    const Vec2 move = start.direction * (leg_length(leg) + 2 * kOverlap);
    const auto share = gate.crossing(start.at, start.at + move);
    if (!share || dot(start.direction, gate.direction) < kMinAlignment) continue;
    const double station = start.station + *share * switchback::length(move);
    if (station < first - kOverlap || station > last + kOverlap) continue;
    const double miss = switchback::length(start.at + move * *share - gate.at);
    if (miss >= min_miss) continue;
    best = std::clamp(station, first, last);
    min_miss = miss;
    if (soonest) break;
  }
  return best;
}

TrackPoint Racetrack::point_at(double station) const {
  const std::ptrdiff_t leg = leg_at(station);
  return on_leg(leg, station - on_leg(leg, 0).station);
}

TrackPoint Racetrack::nearest(Vec2 at, double first, double last) const {
  const std::ptrdiff_t first_leg = leg_at(first);
  const std::ptrdiff_t last_leg = leg_at(last);
  TrackPoint best = point_at(first);
  for (std::ptrdiff_t leg = first_leg; leg <= last_leg; ++leg) {
    const TrackPoint start = on_leg(leg, 0);
    const double from_m = leg == first_leg ? first - start.station : 0;
    const double to_m = leg == last_leg ? last - start.station : leg_length(leg);
    const double meters = std::max(from_m, std::min(dot(at - start.at, start.direction), to_m));
    const Vec2 miss = start.at + start.direction * meters - at;
    if (dot(miss, miss) < dot(best.at - at, best.at - at)) best = on_leg(leg, meters);
  }
  return best;
}

std::ptrdiff_t Racetrack::leg_at(double station) const {
  const std::ptrdiff_t legs = std::ssize(points_) - 1;
  const double laps = closed_ ? std::floor((station + origin_) / length()) : 0;
  const auto after = std::ranges::upper_bound(distances_, station + origin_ - laps * length());
  return static_cast<std::ptrdiff_t>(laps) * legs +
         std::clamp<std::ptrdiff_t>(after - distances_.begin() - 1, 0, legs - 1);
}

TrackPoint Racetrack::on_leg(std::ptrdiff_t leg, double meters) const {
  const std::ptrdiff_t legs = std::ssize(points_) - 1;
  const std::ptrdiff_t laps = floor_divide(leg, legs);
  const auto i = static_cast<std::size_t>(leg - laps * legs);
  const double size = distances_[i + 1] - distances_[i];
  const Vec2 direction = (points_[i + 1] - points_[i]) * (1 / size);
  return {static_cast<double>(laps) * length() + distances_[i] - origin_ + meters,
          points_[i] + direction * meters, direction,
          mix(widths_[i], widths_[i + 1], saturate(meters / size)),
          height_between(heights_[i], heights_[i + 1], saturate(meters / size))};
}

double Racetrack::leg_length(std::ptrdiff_t leg) const {
  const std::ptrdiff_t legs = std::ssize(points_) - 1;
  const auto i = static_cast<std::size_t>(leg - floor_divide(leg, legs) * legs);
  return distances_[i + 1] - distances_[i];
}

}  // namespace switchback
