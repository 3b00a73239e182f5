// Tells a vehicle's front from its back.
#pragma once

#include "common/content/gltf/vehicle_meshes.h"

namespace switchback::gltf {

// For a model that lies along x with z up: positive if it faces +x, and negative if it faces -x.
// Under 1 is a hint, and over 2 is fairly sure. Its shape counts only if it `is_car`.
double evidence_of_facing_x(const VehicleMeshes& model, const Scene& scene, bool is_car);

}  // namespace switchback::gltf
