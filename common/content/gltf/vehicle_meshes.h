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
  std::size_t follows = 0;   // among the vehicle's wheels, once the model is fitted
  bool was_steered = false;  // in the file's pose
};

struct VehicleMeshes {
  MeshParts body;
  std::vector<ModelWheel> wheels;
  MeshParts rotor;
  std::vector<MeshParts> colliders;  // for each of `collision_nodes`, seen or not
  Basis axes;  // its forward, left and up, in the coordinates that its scene was read in
};

// A node's name with its mesh's and its parent's, in which to look for words.
std::string full_name(const Scene& scene, std::size_t node);
void transform_all(VehicleMeshes& model, const Frame& frame);

// What the vehicle's own figures tell of its model.
struct ModelHints {
  std::size_t wheels = 0;
  bool is_car = false;  // or a truck, whose shape shows its front
  bool is_long = true;  // longer than it is wide
};

Scene read_vehicle_scene(const std::string& path, std::vector<std::string>* files = nullptr);
// Takes the scene's parts, and turns them to face along x with z up.
VehicleMeshes classify_parts(Scene& scene, const ModelParams& params, const ModelHints& hints,
                             std::vector<Problem>& problems);

// A vehicle at rest, in the coordinates of its file: from the ground under its origin.
struct RestPose {
  struct Wheel {
    std::size_t index = 0;  // in the telemetry
    Vec3 hub;               // as high as its radius
  };
  std::vector<Wheel> wheels;  // without supports, or a parking leg
  Box chassis;
  ModelHints hints;
};
RestPose rest_pose_of(const VehicleParams& params);

// A file's axis, in the coordinates that its scene is read in.
Vec3 direction_of(ModelAxis axis);
// Of the nearest of those, as the keys spell it.
std::string_view axis_name(const Vec3& direction);

// Scales and moves a classified model onto the vehicle. Returns the scale.
double fit(VehicleMeshes& model, const ModelParams& params, const RestPose& rest_pose);

// Where a fitted model and its vehicle disagree enough to be seen.
std::vector<Problem> find_size_mismatches(const VehicleMeshes& model, const ModelParams& params,
                                          const RestPose& rest_pose);

// Meshes are simplified and textures halved until the look is within its limits.
VehicleLook pack_look(VehicleMeshes model, const std::vector<Material>& materials);

}  // namespace switchback::gltf
