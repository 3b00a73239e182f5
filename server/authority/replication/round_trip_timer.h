// Times one snapshot a second, from its sending to the first input packet that acknowledges it.
#pragma once

#include <optional>

#include "proto/state/input_packet.h"

namespace switchback {

class RoundTripTimer {
 public:
  void on_sent(Sequence sequence, double now) {
    if (timing_ || now < sent_at_ + kInterval) return;
    timing_ = true;
    sequence_ = sequence;
    sent_at_ = now;
  }

  // Returns whether there is a new figure. A snapshot that was lost or overtaken gives none.
  bool on_acks(const SnapshotAcks& acks, double now) {
    if (!timing_ || acks.mask == 0 || acks.newest < sequence_) return false;
    timing_ = false;
    if (acks.newest == sequence_) seconds_ = now - sent_at_;
    return acks.newest == sequence_;
  }

  const std::optional<double>& seconds() const { return seconds_; }

 private:
  static constexpr double kInterval = 1;  // s

  bool timing_ = false;
  Sequence sequence_ = 0;
  double sent_at_ = -kInterval;
  std::optional<double> seconds_;
};

}  // namespace switchback
