// Turns, scales and moves a model onto the vehicle that its file describes.
#pragma once

#include <cstddef>
#include <vector>

#include "common/content/gltf/model_nodes.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::gltf {

// A vehicle at rest. Places are as for seats.
struct Stance {
  struct Wheel {
    std::size_t index = 0;  // in the telemetry
    Vec3 hub;               // as high as its radius
  };
  std::vector<Wheel> wheels;  // without supports, or a parking leg
  Box chassis;
};
Stance stance_of(const VehicleParams& params);

// A file's axis, in the coordinates that its scene is read in.
Vec3 direction_of(ModelAxis axis);

// The model must stand with z up. `forward` is a unit vector along x or y. Returns the scale.
double fit(SortedModel& model, const ModelParams& params, const Vec3& forward,
           const Stance& stance);

// Where a fitted model and its vehicle disagree enough to be seen.
std::vector<Problem> find_misfits(const SortedModel& model, const ModelParams& params,
                                  const Stance& stance);

}  // namespace switchback::gltf
