// Whether one vehicle rides on another. No state records it, so both ends judge by where they are.
#pragma once

#include "common/vehicle/body_state.h"
#include "common/vehicle/vehicle_spec.h"

namespace switchback {

struct PlacedVehicle {
  const BodyState& body;
  const VehicleSpec& spec;
};

// True if the load's center is over the carrier's chassis, and no further above it than its radius.
inline bool carries(const PlacedVehicle& carrier, const PlacedVehicle& load) {
  const Vec3 offset = load.body.position - carrier.body.position;
  const double reach = carrier.spec.radius + load.spec.radius;
  if (length_squared(offset) > reach * reach || !carrier.spec.is_solid) return false;
  const Vec3 at = rotate(inverse(carrier.body.orientation), offset);
  const Box& deck = carrier.spec.chassis;
  return at.x > deck.min.x && at.x < deck.max.x && at.y > deck.min.y && at.y < deck.max.y &&
         at.z > deck.max.z && at.z < deck.max.z + load.spec.radius;
}

}  // namespace switchback
