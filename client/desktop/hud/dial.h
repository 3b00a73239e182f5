// What the dial reads, by what the vehicle can do.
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
  double arc = 0;  // from 0 to 1, as is the redline
  double redline = 1;
};

// `floor` is the height of the ground or the water under the vehicle.
Dial read_dial(const Catalog& catalog, const VehicleSpec& spec, const PosedVehicle& vehicle,
               double floor);

}  // namespace switchback::desktop
