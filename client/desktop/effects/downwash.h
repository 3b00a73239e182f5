// The air that an air cushion or a rotor blows along the ground.
#pragma once

#include <optional>

#include "common/sim/world.h"

namespace switchback::desktop {

struct Downwash {
  Vec3 center;          // on the ground or the water
  double radius = 0;    // m, of the ring from which it spreads
  double strength = 0;  // from 0 to 1
  bool on_water = false;
};

// Nothing for a vehicle that has none, or that is too high or at rest.
std::optional<Downwash> downwash_of(const World& world, const VehicleState& state,
                                    const Telemetry& telemetry);

}  // namespace switchback::desktop
