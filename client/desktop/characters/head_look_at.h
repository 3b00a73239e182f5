// Turns a driver's head toward whoever speaks, and raises the speaker's hand.
#pragma once

#include <optional>

#include "common/core/scalar.h"

namespace switchback::desktop {

struct LookAtLimits {
  double speed = radians(200);  // each second
  double angle = radians(75);   // to each side
  double duration = 2;          // s, of one look
  double pause = 1.5;           // s, before the next
};

class HeadLookAt {
 public:
  HeadLookAt() = default;
  explicit HeadLookAt(const LookAtLimits& limits) : limits_(limits) {}

  // `speaker` is the bearing of another who is speaking, in radians left of the nose.
  void advance(std::optional<double> speaker, bool is_speaking, double step);

  double yaw() const { return yaw_; }  // to the left
  // From 0, with the hand on the wheel, to 1.
  double gesture() const { return gesture_; }

 private:
  LookAtLimits limits_;
  double yaw_ = 0;
  double gesture_ = 0;
  // Seconds.
  double looked_for_ = 0;
  double pause_left_ = 0;
};

}  // namespace switchback::desktop
