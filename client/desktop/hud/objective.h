// What a player is to do next in a round of salvage, and where.
#pragma once

#include <optional>
#include <string_view>

#include "client/desktop/vehicles/vehicle_visuals.h"
#include "proto/messages/salvage.h"

namespace switchback::desktop {

struct Objective {
  std::string_view text;  // a key of the catalog
  Vec2 at;
};

// Where it is shown, or else where the server last said.
Vec2 whereabouts(const VehicleVisuals& visuals, VehicleId vehicle, const MapPoint& said);
// Nothing once all the cargo is home.
std::optional<Objective> objective_of(const World& world, const VehicleVisuals& visuals,
                                      const SalvageStatus& status, const VehicleState& own);
std::string_view radio_text(RadioLine line);
// A ring of poles around home.
void add_home(const World& world, const Area& home, Scene& scene);

}  // namespace switchback::desktop
