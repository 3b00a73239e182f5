// A value for each of the latest ticks.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "common/core/assert.h"
#include "common/core/prefetch.h"
#include "common/core/tick.h"

namespace switchback {

template <class T>
class TickRing {
 public:
  explicit TickRing(Tick size) : slots_(static_cast<std::size_t>(size)) { SB_ASSERT(size > 0); }

  Tick size() const { return static_cast<Tick>(slots_.size()); }

  // The place for a tick's value. It still holds what it held for an earlier tick, memory and all.
  T& put(Tick tick) {
    Slot& slot = slots_[index_of(tick)];
    slot.tick = tick;
    return slot.value;
  }
  // Null if the tick was never put, or another has taken its place.
  const T* find(Tick tick) const {
    const Slot& slot = slots_[index_of(tick)];
    return slot.tick == tick ? &slot.value : nullptr;
  }
  void prefetch(Tick tick) const { prefetch_object(&slots_[index_of(tick)]); }
  void clear() {
    for (Slot& slot : slots_) slot.tick = kNever;
  }

 private:
  static constexpr Tick kNever = std::numeric_limits<Tick>::min();
  struct Slot {
    Tick tick = kNever;
    T value{};
  };

  std::size_t index_of(Tick tick) const { return static_cast<std::size_t>(tick) % slots_.size(); }

  std::vector<Slot> slots_;
};

}  // namespace switchback
