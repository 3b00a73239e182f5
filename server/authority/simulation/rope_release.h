// Lets a driver who is being towed untie the rope, with the control that ties one.
#pragma once

#include <map>

#include "server/authority/simulation/simulation.h"

namespace switchback {

class RopeRelease {
 public:
  // Once the coming tick has its inputs.
  void update(Simulation& simulation);

 private:
  std::map<VehicleId, Tick> untied_;  // by their drivers, a moment ago
};

}  // namespace switchback
