#include "common/vehicle/parts/suspension.h"

namespace switchback {
namespace {

// The stop is a damper so stiff that it takes all but 2% of the speed in one tick.
constexpr double kStopStiffness = 50;
constexpr double kPushOutTime = 0.1;  // s to clear a wheel that is past the stop

// Spring and damper by the trapezoid rule: k (x0 + x1) dt / 2 + c (x1 - x0). The spring then stores
// exactly the energy that it takes from the body, at any tick rate.
SpringLaw free_stroke(const Suspension& suspension, double bar, const Stroke& own, double dt) {
  const double stiffness = (suspension.spring + bar) * dt;
  if (own.start > suspension.travel)
    return {stiffness * suspension.travel, 0, 0, SpringMode::kBump};

  const double end = own.end(dt);
  const bool rebounds = end < own.start && suspension.rebound_damper != suspension.bump_damper;
  const double damper = rebounds ? suspension.rebound_damper : suspension.bump_damper;
  const SpringMode mode = rebounds ? SpringMode::kRebound : SpringMode::kBump;
  const double coasted = own.start + own.start_rate * (dt / 2);  // the end, at an end rate of 0
  if (own.start >= 0) {
    return {stiffness * (own.start + coasted) / 2 + damper * (coasted - own.start),
            (stiffness / 2 + damper) * (dt / 2), 0, mode};
  }
  if (end <= 0) return {};
  // The wheel lands within the tick, and the spring acts for only that share of it.
  const double per_meter = stiffness / 2 * end / (end - own.start) + damper;
  return {per_meter * coasted, per_meter * (dt / 2), 0, mode};
}

double mean_compression(const Suspension& suspension, const Stroke& stroke, double dt) {
  return (std::clamp(stroke.start, 0.0, suspension.travel) +
          std::clamp(stroke.end(dt), 0.0, suspension.travel)) /
         2;
}

void add_anti_roll(const Suspension& suspension, const Stroke& own, const Stroke& other, double dt,
                   SpringLaw& law) {
  const auto within_travel = [&](double x) { return std::clamp(x, 0.0, suspension.travel); };
  law.constant -= suspension.anti_roll * dt * mean_compression(suspension, other, dt);
  if (within_travel(own.start) == own.start && within_travel(other.start) == other.start) {
    law.bar_slope = suspension.anti_roll * dt * dt / 4;
    law.constant += law.bar_slope * other.end_rate;
  }
}

void add_stop(const Suspension& suspension, const Stroke& own, SpringMode last, double dt,
              SpringLaw& law) {
  const double room = suspension.travel - own.start;
  const bool was_capped = last == SpringMode::kPushingOut;
  if (own.end_rate * dt < room && room > 0 && !was_capped) return;
  const double allowed_rate = room / (room > 0 ? dt : kPushOutTime);
  const double slope = kStopStiffness * suspension.sprung_mass;
  const double impulse = slope * (own.end_rate - allowed_rate);
  const double cap = suspension.max_push_out * dt;
  // Between free and capped, always try the stiff middle: jumping over it would never settle.
  if (impulse <= 0 && !was_capped) return;
  if (impulse >= cap && (was_capped || last == SpringMode::kOnStop)) {
    law.constant += cap;
    law.mode = SpringMode::kPushingOut;
  } else {
    law.constant -= slope * allowed_rate;
    law.slope += slope;
    law.mode = SpringMode::kOnStop;
  }
}

}  // namespace

SpringLaw spring_law(const Suspension& suspension, const Stroke& own, const Stroke& other,
                     SpringMode last, double dt) {
  // The bar can lift the other wheel off the ground, to this share of this one's compression. Then
  // it acts in series with that wheel's spring.
  const double lifted_to = suspension.anti_roll / (suspension.spring + suspension.anti_roll);
  const bool lifts_other =
      mean_compression(suspension, other, dt) < lifted_to * mean_compression(suspension, own, dt);
  SpringLaw law = free_stroke(
      suspension, lifts_other ? lifted_to * suspension.spring : suspension.anti_roll, own, dt);
  law.lifts_other = lifts_other;
  if (suspension.anti_roll > 0 && !lifts_other && law.mode != SpringMode::kUnloaded) {
    add_anti_roll(suspension, own, other, dt, law);
  }
  // The ground cannot pull.
  if (law.constant + law.slope * own.end_rate - law.bar_slope * other.end_rate <= 0) law = {};
  add_stop(suspension, own, last, dt, law);
  return law;
}

}  // namespace switchback
