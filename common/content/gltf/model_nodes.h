// Classifies a vehicle model's parts by their nodes, as body, wheels, rotor or collision shapes.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "common/content/gltf/model_params.h"
#include "common/content/gltf/scene.h"

namespace switchback::gltf {

using MeshParts = std::vector<MeshPart>;

struct ModelWheel {
  std::string name;
  MeshParts parts;
  Vec3 offset;
  std::size_t follows = 0;  // among the vehicle's wheels, once the model is fitted
};

struct VehicleMeshes {
  MeshParts body;
  std::vector<ModelWheel> wheels;
  MeshParts rotor;
  std::vector<MeshParts> colliders;  // for each of `collision_nodes`, seen or not
};

// The parts must stand with z up. With `guess_wheels`, and none in `params`, they are found by
// name.
VehicleMeshes classify_parts(Scene& scene, const ModelParams& params, bool guess_wheels,
                             std::vector<Problem>& problems);

// From the rear wheels to the front ones, if their names tell which are which.
std::optional<Vec3> forward_by_names(const std::vector<ModelWheel>& wheels);

}  // namespace switchback::gltf
