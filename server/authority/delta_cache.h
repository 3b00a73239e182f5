// The differences that one thread has worked out in this tick. Clients that see the same vehicle
// mostly have it from one of a few ticks, so each serves several.
#pragma once

#include <cstddef>
#include <vector>

#include "proto/state/state_delta.h"
#include "server/authority/state_log.h"

namespace switchback {

class DeltaCache {
 public:
  // Before each tick's first `find`.
  void fit(const StateLog& log) { entries_.resize(kWays * log.vehicles().size()); }

  // Of a vehicle's present state from that at an earlier tick. Null if there is no small one.
  const SmallDelta* find(const StateLog& log, std::size_t index, Tick from) {
    const auto way = static_cast<std::size_t>(log.tick() - from) % kWays;
    Entry& entry = entries_[way * log.vehicles().size() + index];
    if (entry.to != log.tick() || entry.from != from) {
      entry.to = log.tick();
      entry.from = from;
      entry.found = find_small_delta(log.present(index), log.baseline(index, from), entry.delta);
    }
    return entry.found ? &entry.delta : nullptr;
  }

 private:
  // Ages are multiples of the ticks between snapshots, which a prime seldom divides.
  static constexpr std::size_t kWays = 7;

  struct Entry {
    Tick to = -1;
    Tick from = -1;
    bool found = false;
    SmallDelta delta;
  };

  std::vector<Entry> entries_;
};

}  // namespace switchback
