// How sure a patrol is that someone is there.
#pragma once

#include <algorithm>

#include "common/core/scalar.h"
#include "server/modes/salvage/radio.h"

namespace switchback {

class Suspicion {
 public:
  static constexpr double kDistracted = 0.4;  // it is aware at 1
  // Each second: of one who is barely in range, of one right in front, and of nobody.
  static constexpr double kSlowestRise = 0.08;
  static constexpr double kFastestRise = 0.5;
  static constexpr double kFade = 0.1;

  // See `visibility`. Once it is aware, it stays so until it is told otherwise.
  void perceive(double visibility, double step) {
    if (value_ == 1) return;
    const double rate = visibility > 0 ? mix(kSlowestRise, kFastestRise, visibility) : -kFade;
    value_ = saturate(value_ + rate * step);
  }
  void keep_distracted() { value_ = std::max(value_, kDistracted); }
  void lose_track() { value_ = (1 + kDistracted) / 2; }
  void dismiss() { value_ = std::min(value_, 0.9 * kDistracted); }

  double value() const { return value_; }
  Alertness alertness() const {
    if (value_ >= kDistracted) return value_ == 1 ? Alertness::kAware : Alertness::kDistracted;
    return value_ > 0 ? Alertness::kNoticing : Alertness::kCalm;
  }

 private:
  double value_ = 0;
};

}  // namespace switchback
