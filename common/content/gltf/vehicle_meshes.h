// A vehicle's model while it is baked, and the steps: classify its parts, fit it, and pack it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "common/content/gltf/model_params.h"
#include "common/content/gltf/scene.h"
#include "common/vehicle/vehicle_look.h"
#include "common/vehicle/vehicle_params.h"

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

// A vehicle at rest, in the coordinates of its file: from the ground under its origin.
struct RestPose {
  struct Wheel {
    std::size_t index = 0;  // in the telemetry
    Vec3 hub;               // as high as its radius
  };
  std::vector<Wheel> wheels;  // without supports, or a parking leg
  Box chassis;
};
RestPose rest_pose_of(const VehicleParams& params);

// A file's axis, in the coordinates that its scene is read in.
Vec3 direction_of(ModelAxis axis);

// The model must stand with z up. Returns the scale.
double fit(VehicleMeshes& model, const ModelParams& params, const Vec3& forward,
           const RestPose& rest_pose);

// Where a fitted model and its vehicle disagree enough to be seen.
std::vector<Problem> find_size_mismatches(const VehicleMeshes& model, const ModelParams& params,
                                          const RestPose& rest_pose);

// Meshes are simplified and textures halved until the look is within its limits.
VehicleLook pack_look(VehicleMeshes model, const std::vector<Material>& materials);

}  // namespace switchback::gltf
