#include "common/ai/driving/recovery.h"

namespace switchback {
namespace {

constexpr double kProgress = 15;  // m
// Seconds.
constexpr double kStallPatience = 1.5;
constexpr double kReverseTime = 1.8;
constexpr double kFlipPatience = 1.5;
constexpr double kResetPatience = 12;
constexpr double kResetPatienceAfloat = 40;  // a barge is slow to turn about

}  // namespace

Input Recovery::amend(const Situation& now, Input input) {
  press_buttons(now);
  reverse_time_left_ -= now.step;
  const bool stalled = now.outline.habitat != Habitat::kAir && input.throttle >= 0 &&
                       now.speed < 0.7 && reverse_time_left_ < -1;
  stalled_time_ = stalled ? stalled_time_ + now.step : 0;
  if (stalled_time_ > kStallPatience) {
    reverse_time_left_ = kReverseTime;
    // Backing up on opposite lock swings the nose the way that it wanted to go.
    reverse_steer_ = input.steer > 0 ? -1.0F : 1.0F;
  }
  if (reverse_time_left_ > 0) input = {.throttle = -0.7F, .steer = reverse_steer_};
  input.flip = flips_;
  input.reset = resets_;
  return input;
}

void Recovery::press_buttons(const Situation& now) {
  const bool overturned = rotate(now.own.body.orientation, kUp).z < 0.4;
  overturned_time_ = overturned ? overturned_time_ + now.step : 0;
  if (overturned_time_ > kFlipPatience) {
    ++flips_;
    overturned_time_ = -kFlipPatience;
  }
  time_at_anchor_ += now.step;
  const bool progressed = length(now.own.body.position - anchor_) > kProgress;
  const bool afloat = now.outline.habitat == Habitat::kWater;
  if (progressed || time_at_anchor_ > (afloat ? kResetPatienceAfloat : kResetPatience)) {
    if (!progressed) ++resets_;
    anchor_ = now.own.body.position;
    time_at_anchor_ = 0;
  }
}

}  // namespace switchback
