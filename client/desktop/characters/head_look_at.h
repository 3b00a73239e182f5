// Turns a driver's head toward whoever speaks, and raises the speaker's hand.
#pragma once

#include <optional>

#include "common/core/scalar.h"

namespace switchback::desktop {

class HeadLookAt {
 public:
  static constexpr double kTurnRate = radians(200);  // each second
  static constexpr double kMaxYaw = radians(75);     // to each side
  static constexpr double kDuration = 2;             // s, of one look
  static constexpr double kPause = 1.5;              // s, before the next
  static constexpr double kGestureRate = 4;          // of the hand's travel, each second

  // `speaker` is the bearing of another who is speaking, in radians left of the nose.
  void advance(std::optional<double> speaker, bool is_speaking, double step) {
    pause_left_ -= step;
    const bool looks = speaker && pause_left_ <= 0 && looked_for_ < kDuration;
    if (!looks && looked_for_ > 0) pause_left_ = kPause;
    looked_for_ = looks ? looked_for_ + step : 0;
    yaw_ = move_toward(yaw_, looks ? clamp_abs(*speaker, kMaxYaw) : 0, kTurnRate * step);
    gesture_ = move_toward(gesture_, is_speaking ? 1 : 0, kGestureRate * step);
  }

  double yaw() const { return yaw_; }  // to the left
  // From 0, with the hand on the wheel, to 1.
  double gesture() const { return gesture_; }

 private:
  double yaw_ = 0;
  double gesture_ = 0;
  double looked_for_ = 0;  // s
  double pause_left_ = 0;  // s
};

}  // namespace switchback::desktop
