// Which vehicles can be joined, and how a towed one is left.
#pragma once

#include "common/vehicle/vehicle_spec.h"
#include "common/vehicle/vehicle_state.h"

namespace switchback {

inline constexpr int kMaxTowChain = 8;  // vehicles behind the first

inline bool can_tow(const VehicleSpec& tug, const VehicleSpec& towed, TowLink link) {
  return !towed.anchored && (link == TowLink::kRope || (tug.hitch && towed.coupler));
}

// For a vehicle with nobody in it. The brakes stay off while something tows it.
inline Input parked_input(const VehicleState& vehicle) {
  Input input = released(vehicle.controls);
  input.handbrake = vehicle.tow.tug == kNoVehicle;
  input.brake = input.handbrake ? 1 : 0;
  return input;
}

}  // namespace switchback
