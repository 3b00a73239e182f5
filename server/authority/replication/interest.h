// Which vehicles a client is told about, and how urgently.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "server/authority/settings.h"
#include "server/authority/simulation/spatial_grid.h"

namespace switchback {

struct Interest {
  std::uint32_t index = 0;  // among the world's vehicles
  VehicleId id = kNoVehicle;
  double reach = 0;   // meters: the distance, less what the two will close in the look-ahead
  double weight = 0;  // vehicles are updated in proportion to this, as far as the budget goes
  double predicted_reach = 0;  // as `reach`, in the time that a client looks ahead to predict it
};

inline constexpr double kNoHorizon = std::numeric_limits<double>::infinity();

// Fills `chosen` in order of id. A vehicle in `before` stays a little longer
// than a new one would need to come in, so that none flickers at the edge of the view.
//
// Returns the `horizon` to give next time. It only guides the search: any gives the same choice.
double choose_interests(const SpatialGrid& grid, const VehicleLocation& focus,
                        std::span<const VehicleId> before, const InterestSettings& settings,
                        double horizon, std::vector<Interest>& chosen);

}  // namespace switchback
