// Finds how a model stands in its file, and turns it to face along x with z up.
#pragma once

#include <vector>

#include "common/content/gltf/vehicle_meshes.h"
#include "common/content/gltf/wheel_finder.h"

namespace switchback::gltf {

// Drops a sheet under the model, such as its shadow, and turns a model that lies at an angle to the
// nearest axis.
void square_up(VehicleMeshes& model, const ModelParams& params);

struct Stance {
  Basis axes;  // its forward may yet be its back
  std::vector<WheelShape> wheels;
};
// Of the ways that the keys leave open, the one that puts it on the most wheels. The finder is null
// for a vehicle that has none.
Stance find_stance(const MeshParts& parts, const WheelFinder* finder, const ModelParams& params,
                   const ModelHints& hints);

// Turns the model from its stance, straightens its wheels, and finds its front.
void face_forward(VehicleMeshes& model, const Basis& axes, const Scene& scene,
                  const ModelParams& params, const ModelHints& hints);

}  // namespace switchback::gltf
