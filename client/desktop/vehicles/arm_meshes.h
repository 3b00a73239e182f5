// Draws a vehicle's arms: booms, claws, harpoons and cables.
#pragma once

#include "client/desktop/vehicles/vehicle_visuals.h"

namespace switchback::desktop {

void add_arms(const World& world, const VehicleVisuals& visuals, const PosedVehicle& owner,
              std::vector<MeshInstance>& instances);
// For the operator: the target of each selected arm, and a plumb line from its tool.
void add_arm_marks(const World& world, const PosedVehicle& owner, Scene& scene);

}  // namespace switchback::desktop
