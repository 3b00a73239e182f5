// When each tick is due. The caller reads the clock, in seconds, and sleeps.
#pragma once

namespace switchback {

class TickPacer {
 public:
  static constexpr double kMaxCatchUp = 0.25;  // s; the rest of a longer delay is let go

  TickPacer(double interval, double now) : interval_(interval), due_(now + interval) {}

  double due() const { return due_; }
  // As a tick begins. Returns whether it is overdue by a whole tick.
  bool begin(double now) {
    const double overdue = now - due_;
    due_ = (overdue > kMaxCatchUp ? now : due_) + interval_;
    return overdue > interval_;
  }

 private:
  double interval_;
  double due_;
};

}  // namespace switchback
