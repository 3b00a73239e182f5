// Packs a fitted model into a look.
#pragma once

#include <vector>

#include "common/content/gltf/model_nodes.h"
#include "common/vehicle/vehicle_look.h"

namespace switchback::gltf {

// Meshes are simplified and textures halved until the look is within its limits.
VehicleLook pack_look(VehicleMeshes model, const std::vector<Material>& materials);

}  // namespace switchback::gltf
