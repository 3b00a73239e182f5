// Which vehicles a client is told about, and how urgently.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "server/authority/settings.h"
#include "server/authority/state_log.h"

namespace switchback {

struct Interest {
  std::size_t index = 0;  // into the vehicles
  double reach = 0;       // meters: the distance, less what the two will close in the look-ahead
  double weight = 0;      // vehicles are updated in proportion to this, as far as the budget goes
};

// Fills `chosen` in order of id. A vehicle in `before`, which is sorted, stays a little longer
// than a new one would need to come in, so that none flickers at the edge of the view.
void choose_interests(std::span<const Whereabouts> vehicles, const Whereabouts& focus,
                      std::span<const VehicleId> before, const InterestSettings& settings,
                      std::vector<Interest>& chosen);

}  // namespace switchback
