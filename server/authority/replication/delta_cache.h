// The deltas that one thread has coded in this tick. Clients that see the same vehicle mostly have
// it from one of a few ticks, so each serves several.
#pragma once

#include <cstddef>
#include <vector>

#include "proto/state/state_delta.h"
#include "server/authority/replication/state_history.h"

namespace switchback {

class DeltaCache {
 public:
  // Before each tick's first `find`.
  void start(const StateHistory& history) {
    vehicles_ = history.vehicles().size();
    entries_.resize(kWays * vehicles_);
    codes_.clear();
    codes_.reserve(kUsualBytes * entries_.size());
  }

  // Where in `codes` a vehicle's delta from its state at a remembered tick lies. With no age, it is
  // from nothing.
  BitRange find(const StateHistory& history, std::size_t index, Tick age) {
    Entry& entry = entries_[static_cast<std::size_t>(age) % kWays * vehicles_ + index];
    if (entry.to != history.tick() || entry.age != age) {
      const Baseline baseline =
          age > 0 ? history.baseline(index, history.tick() - age) : Baseline();
      entry = {history.tick(), age, write_delta(codes_, history.present(index), baseline)};
    }
    return entry.delta;
  }
  const BitWriter& codes() const { return codes_; }

 private:
  // Ages are multiples of the ticks between snapshots, which a prime seldom divides.
  static constexpr std::size_t kWays = 11;
  static constexpr std::size_t kUsualBytes = 16;

  struct Entry {
    Tick to = -1;
    Tick age = 0;
    BitRange delta;
  };

  std::size_t vehicles_ = 0;
  std::vector<Entry> entries_;
  BitWriter codes_;
};

}  // namespace switchback
