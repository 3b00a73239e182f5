// What the dial reads, for each kind of vehicle.
#pragma once

#include <string>

#include "client/desktop/vehicles/vehicle_visuals.h"

namespace switchback::desktop {

class Catalog;

struct Dial {
  std::string above;
  std::string figure;
  std::string unit;
  std::string below;
  double arc = 0;  // these two are shares of the whole
  double redline = 1;
};

// `height` is in meters over the ground or the water.
Dial read_dial(const Catalog& catalog, const VehicleParams& params, const Outline& outline,
               const PosedVehicle& vehicle, double height);

}  // namespace switchback::desktop
