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

  void prefetch(const StateLog& log, std::size_t index, Tick from) {
    const Entry& entry = entry_for(log, index, from);
    __builtin_prefetch(&entry);
    __builtin_prefetch(&entry.delta.sizes.back());
  }

  // Of a vehicle's present state from that at an earlier tick. Null if there is no small one.
  const SmallDelta* find(const StateLog& log, std::size_t index, Tick from) {
    Entry& entry = entry_for(log, index, from);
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

  struct alignas(64) Entry {
    Tick to = -1;
    Tick from = -1;
    bool found = false;
    SmallDelta delta;
  };

  Entry& entry_for(const StateLog& log, std::size_t index, Tick from) {
    const auto way = static_cast<std::size_t>(log.tick() - from) % kWays;
    return entries_[way * log.vehicles().size() + index];
  }

  std::vector<Entry> entries_;
};

}  // namespace switchback
