#include "server/modes/salvage/crew/route_guide.h"

#include <algorithm>
#include <utility>

#include "common/core/scalar.h"

namespace switchback {

// Meters.
constexpr double kSprintUnder = 25;
constexpr double kCrawlOver = 60;
constexpr double kBandBlend = 12;
constexpr double kWaitSpacing = 50;
constexpr double kLeadStride = 45;  // along the route, to where it drives
constexpr double kAtWait = 4;

constexpr double kPaceChange = 3;  // m/s²

double band_speed(double lead) {
  const auto past = [&](double border) { return smoothstep((lead - border) / kBandBlend + 0.5); };
  return mix(mix(kSprintSpeed, kCruiseSpeed, past(kSprintUnder)), kCrawlSpeed, past(kCrawlOver));
}

std::vector<double> waits_of(const LeadRoute& route) {
  const double meters = Polyline(route.points).length();
  std::vector<double> waits = route.waits;
  if (waits.empty()) {
    const auto count = static_cast<int>(meters / kWaitSpacing);
    for (int i = 1; i < count; ++i) waits.push_back(meters * i / count);
  }
  if (waits.empty() || waits.back() < meters - kAtWait) waits.push_back(meters);
  return waits;
}

RouteGuide::RouteGuide(const LeadRoute& route)
    : line_(route.points),
      waits_(waits_of(route)),
      ahead_(route.ahead),
      speed_bands_(route.speed_bands) {}

void RouteGuide::watch(Vec2 captain, std::optional<RadioLine>& radio_line) {
  captain_along_ = line_.project(captain);
  const double reference = captain_along_ + ahead_;
  const auto passed =
      static_cast<std::size_t>(std::ranges::lower_bound(waits_, reference) - waits_.begin());
  if (passed > next_) {
    next_ = passed;
    if (!is_done() && !std::exchange(has_spoken_, true)) radio_line = RadioLine::kFollowMe;
  } else if (next_ > 0 && reference < waits_[next_ - 1] - kRetreat) {
    next_ = passed;
    if (std::exchange(has_spoken_, false)) radio_line = RadioLine::kComingBack;
  }
}

Input RouteGuide::drive(const VehicleState& own, GoalDriver& driver, double step) {
  const double along = line_.project(place_of(own));
  const double wait = waits_[std::min(next_, waits_.size() - 1)];
  const bool uses_bands = speed_bands_ && wait > along;
  speed_ = move_toward(speed_, uses_bands ? band_speed(along - captain_along_) : kCruiseSpeed,
                       kPaceChange * step);
  return driver.go(own, {.at = line_.at(move_toward(along, wait, kLeadStride)), .within = kAtWait},
                   speed_);
}

}  // namespace switchback
