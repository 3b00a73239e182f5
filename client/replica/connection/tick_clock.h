// When each tick is due on this machine, such that its input reaches the server just in time.
#pragma once

#include <optional>

#include "common/core/tick_ring.h"
#include "proto/state/snapshot.h"

namespace switchback {

// Tick k is due at `origin + k / rate`. The server says how early the input for some tick was, and
// the clock remembers the origin that it had then. Together they give the right origin outright,
// so a long round trip delays the answer but cannot make the pace oscillate.
class TickClock {
 public:
  // Starts from a guess: that it is `tick` now.
  TickClock(Tick tick, double now, int tick_rate);

  // Moves on if the next tick is due. When it is far from where it should be, it jumps there.
  bool advance(double now);
  // Returns the round trip in seconds, unless the tick that the timing names has been forgotten.
  std::optional<double> observe(const InputTiming& timing, double now);

  Tick tick() const { return tick_; }
  double fraction(double now) const;
  // Whether the server has corrected the guess.
  bool is_set() const { return samples_ > 0; }

 private:
  struct SentTick {
    double origin = 0;
    double time = 0;
  };

  // Ticks since `first_`, which keeps a double exact however long the server has run.
  double ticks_at(double now) const { return (now - origin_) * rate_; }
  void adjust_origin(double origin, bool late);

  double rate_;
  Tick first_;
  Tick tick_;
  double origin_;
  double just_in_time_;  // the origin at which inputs would arrive with no slack
  double wanted_slack_ = 0;
  int samples_ = 0;
  int outliers_ = 0;
  TickRing<SentTick> sent_ticks_;
};

}  // namespace switchback
