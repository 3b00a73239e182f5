// The error of a client's own vehicle, over all ticks.
#pragma once

#include <span>

#include "client/replica/view.h"
#include "common/core/histogram.h"

namespace switchback {

// Call it after each tick.
inline void add_own_errors(std::span<const Reconciliation> results, Histogram& errors) {
  for (const Reconciliation& result : results) {
    for (int i = 0; result.own && !result.respawned && i < result.ticks; ++i)
      errors.add(result.error);
  }
}

}  // namespace switchback
