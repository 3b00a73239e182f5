// Turns, scales and moves a model onto the vehicle that its file describes.
#pragma once

#include <cstddef>
#include <vector>

#include "common/content/gltf/model_nodes.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::gltf {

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

}  // namespace switchback::gltf
