// One client's inputs, waiting for their ticks, and the measure of how early they should come.
#pragma once

#include <optional>

#include "common/core/tick_ring.h"
#include "common/vehicle/input.h"
#include "proto/state/input_packet.h"
#include "proto/state/snapshot.h"

namespace switchback {

class InputQueue {
 public:
  explicit InputQueue(int tick_rate);

  // `next` is the tick that the coming step leads to.
  void receive(const InputPacket& packet, Tick next);
  // Asks memory for the inputs of a span of ticks.
  void prefetch(Tick first, Tick last) const {
    for (Tick tick = first; tick <= last; ++tick) waiting_.prefetch(tick);
  }
  // The one input for a tick, however many were sent. If none came it is the last one for a
  // moment, and after that nothing. A tap of a button that missed its tick is made up.
  std::optional<Input> take(Tick tick);
  // Forgets all inputs, and takes no more until the client has acknowledged this snapshot or a
  // later one. Those from before were meant for another seat.
  void restart(Sequence first);
  // Whether any input has been taken since the start or the last restart.
  bool has_begun() const { return last_tick_ >= 0; }
  // After `take`: whether that tick had to do without its own input.
  bool has_missed(Tick tick) const { return has_begun() && last_tick_ < tick; }
  // After `take`: how the inputs that wait differ from that tick's, as one change.
  UpcomingControls upcoming(Tick tick) const;
  // What the client expects its vehicle to be at a tick, if it has said.
  std::optional<PredictionHash> predicted(Tick tick) const;
  // Of the packets since the last call.
  std::optional<InputTiming> take_timing();

 private:
  void measure_lateness(Tick newest, Tick next);
  Input with_missed_presses();

  int tick_rate_;
  TickRing<CountedInput> waiting_;
  Tick newest_waiting_ = -1;
  std::optional<TickRing<PredictionHash>> predicted_;  // once the client sends any
  CountedInput last_;
  Tick last_tick_ = -1;  // that `last_` was meant for
  int repeats_left_ = 0;
  std::optional<Sequence> awaited_;
  std::optional<CountedInput> taken_;  // the last that `take` gave, and the presses given so far

  int packets_ = 0;
  InputTiming totals_;

  // All in ticks. Lateness is how much less slack than usual an input had when it first arrived,
  // whether it was delayed or rode in a later packet.
  Tick newest_seen_ = -1;
  int measured_ = 0;
  double usual_slack_ = 0;
  double peak_lateness_;
};

}  // namespace switchback
