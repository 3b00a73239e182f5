#include "common/ai/driving/back_off.h"

#include <utility>

namespace switchback {
namespace {

constexpr double kStalledSpeed = 1.5;  // m/s
constexpr double kShoveTime = 0.7;     // s
constexpr double kWedgedDistance = 1;  // m

}  // namespace

std::optional<Input> BackOff::update(const Situation& now, Vec2 aim, Random& random) {
  backing_time_left_ -= now.dt;
  if (backing_time_left_ > 0) return backing_;
  stalled_time_ = length(now.velocity) < kStalledSpeed ? stalled_time_ + now.dt : 0;
  if (stalled_time_ < kShoveTime) return std::nullopt;
  stalled_time_ = 0;
  backing_time_left_ = random.between(1, 2);
  // On opposite lock, which swings the nose toward the aim, unless that got it nowhere last time.
  const bool is_wedged = length(now.at - std::exchange(backed_from_, now.at)) < kWedgedDistance;
  const double steer =
      is_wedged ? random.between(-1, 1) : 0.7 * sign(turn_between(now.forward, aim - now.at));
  backing_ = {.throttle = is_wedged && random.chance(0.3) ? 1.0F : -1.0F,
              .steer = static_cast<float>(steer)};
  return backing_;
}

}  // namespace switchback
