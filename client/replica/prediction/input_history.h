// The player's recent inputs, to send until the server has them and to replay.
#pragma once

#include <optional>

#include "common/core/tick_ring.h"
#include "proto/state/input_packet.h"
#include "proto/state/snapshot.h"

namespace switchback {

class InputHistory {
 public:
  explicit InputHistory(Tick span) : inputs_(span) {}

  // Carries on from a vehicle's counts of presses, so that taking it over fires no action. Earlier
  // inputs are forgotten.
  void take_over(const Input& controls);
  void record(Tick tick, const Input& input);
  // Whether the player had the seat by this tick.
  bool covers(Tick tick) const { return first_ && tick >= *first_; }
  // For a tick that was skipped, the controls are released, as the server will have assumed.
  Input at(Tick tick) const;

  void acknowledge(const InputTiming& timing);
  // The inputs up to `tick` that the server may lack, and can still use.
  InputPacket packet(Tick tick, const SnapshotAcks& acks) const;

 private:
  TickRing<CountedInput> inputs_;
  Input last_sent_;
  ButtonPresses presses_{};
  std::optional<Input> last_raw_;  // as the caller gave it
  std::optional<Tick> first_;
  Tick acknowledged_ = -1;
  Tick useful_count_ = kMaxRepeatedInputs;
};

}  // namespace switchback
