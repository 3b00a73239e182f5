#include "common/ai/driving/speed_plan.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/core/assert.h"

namespace switchback {
namespace {

// Shares of what the vehicle could do. The rest is kept for corrections.
constexpr double kCorneringShare = 0.95;
constexpr double kBrakingShare = 0.95;
// A friction ellipse has 2. A turn also unloads the inner wheels, which then lock sooner, and a car
// that enters a tightening bend too fast has no grip left to make up for it.
constexpr double kTrailBrakingPower = 1.25;
constexpr double kSlowest = 2.5;  // m/s, however tight the bend
constexpr double kMaxStations = 400;
constexpr double kCrestSpan = 6;  // m to each side, over which a crest is measured

// At most `speed`, and slow enough for the steering lock that is left at that speed.
double steerable_speed(const Situation& now, double curvature, double speed) {
  speed = std::min(speed, kMaxSpeed);
  if (now.spec.locomotion == Locomotion::kSteeredWheels) {
    const double angle = 1.1 * curvature * now.spec.wheelbase;
    while (speed > kSlowest && now.handling.lock_at(speed) < angle) speed *= 0.95;
  }
  return std::max(speed, kSlowest);
}

}  // namespace

// It goes on until the ground that it has seen would stop the vehicle, so ice lengthens it.
void SpeedPlan::sample_line(const Situation& now, const DrivingLine& line, double along,
                            double grip_share) {
  const double share = 0.6 * kBrakingShare * grip_share;
  double energy = square(std::abs(now.speed) + 6) / 2;
  const double expected = energy / (share * now.handling.braking(now.ground.friction));
  // Stations keep their places from one plan to the next.
  spacing_ =
      line.spacing() * std::ceil(std::max(2 * expected / kMaxStations, 1.0) / line.spacing());
  const double last_start = std::exchange(start_, spacing_ * std::floor(along / spacing_));
  stations_.swap(last_stations_);
  stations_.clear();
  // The ground on a road of solids takes a search, so a station keeps what it found on this floor.
  const auto ground_at = [&](Vec2 at, double ahead, double height) {
    const auto index =
        static_cast<std::size_t>(std::llround((start_ + ahead - last_start) / spacing_));
    const bool is_known = index < last_stations_.size() &&
                          length(last_stations_[index].at - at) < 1e-6 &&
                          std::abs(last_stations_[index].ground.height - height) < 1;
    return is_known ? last_stations_[index].ground : now.ground_at(at, height);
  };
  GroundInfo ground = now.ground;
  for (double ahead = 0; energy > 0 && ahead < kMaxStations * spacing_; ahead += spacing_) {
    const LinePoint point = line.at(start_ + ahead);
    ground = ground_at(point.at, ahead, ground.height);
    stations_.push_back({point.at, std::abs(point.curvature), ground});
    if (ahead > 2 * spacing_) energy -= share * now.handling.braking(ground.friction) * spacing_;
  }
}

// In a bend, v² = a / curvature. Working back from the farthest station, each one may be faster
// than the next by v² = 2 b s, where b is the braking that its own bend leaves.
void SpeedPlan::update(const Situation& now, const DrivingLine& line, double along,
                       double grip_share) {
  sample_line(now, line, along, grip_share);
  const bool on_ground = now.spec.domain == MovementDomain::kLand;
  const auto last = std::ssize(stations_) - 1;
  const auto span = static_cast<std::ptrdiff_t>(std::ceil(kCrestSpan / spacing_));
  const auto height = [&](std::ptrdiff_t i) { return stations_[i].ground.height; };
  double next = square(kMaxSpeed);
  for (std::ptrdiff_t i = last; i >= 0; --i) {
    Station& station = stations_[i];
    const double cornering =
        kCorneringShare * grip_share * now.handling.cornering(station.ground.friction);
    double crest = 0;  // its curvature, which takes v² × crest off the weight
    double climb = 0;
    if (on_ground && i + span <= last) {
      const double run = spacing_ * static_cast<double>(span);
      climb = (height(i + span) - height(i)) / run;
      if (i >= span) crest = std::max((height(i) - height(i - span)) / run - climb, 0.0) / run;
    }
    // Turning in starts a little before the bend does.
    const double curvature =
        std::max(station.curvature, stations_[std::min(i + 1, last)].curvature);
    const double bend = std::max(curvature + crest * cornering / kGravity, 1e-9);
    const double limit = square(steerable_speed(now, curvature, std::sqrt(cornering / bend)));
    const double level = kBrakingShare * grip_share * now.handling.braking(station.ground.friction);
    const double braking = std::max(level + kGravity * std::min(climb, 0.0), level / 5);
    const double left = saturate(1 - std::pow(next / limit, kTrailBrakingPower));
    const double to_end = line.length() - start_ - spacing_ * static_cast<double>(i);
    next = std::min(limit, next + 2 * spacing_ * (braking * left + now.handling.drag * next));
    if (!line.closed()) next = std::min(next, 1.5 * braking * std::max(to_end, 0.0));
    station.speed_squared = next;
  }
}

double SpeedPlan::speed_at(double along) const {
  SB_ASSERT(!stations_.empty());
  const auto last = static_cast<double>(stations_.size() - 1);
  const double steps = std::clamp((along - start_) / spacing_, 0.0, last);
  const auto at = [&](double i) { return stations_[static_cast<std::size_t>(i)].speed_squared; };
  return std::sqrt(mix(at(std::floor(steps)), at(std::ceil(steps)), steps - std::floor(steps)));
}

}  // namespace switchback
