// The figures that a car's model gives.
#pragma once

#include <vector>

#include "common/content/gltf/vehicle_meshes.h"

namespace switchback::importer {

struct AxleMeasures {
  double x = 0;      // from the mean of the axles
  double track = 0;  // 0 for one wheel
};

// In the model's own unit.
struct CarMeasures {
  Vec3 size;  // the length, the width without mirrors, and the roof's height
  double clearance = 0;
  double wheel_radius = 0;
  double wheel_width = 0;
  std::vector<AxleMeasures> axles;  // from the front
};

// For a model that has no wheels, they are guessed from its body.
CarMeasures measure_car(const gltf::VehicleMeshes& model);

}  // namespace switchback::importer
