// Bakes the [model] table of a vehicle file into the vehicle's look and its collision shape.
#pragma once

#include <string>
#include <vector>

#include "common/content/gltf/model_params.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

struct ModelReport {
  std::vector<Problem> problems;
  std::vector<Problem> omissions;        // what is left out, such as a missing texture
  std::vector<Problem> size_mismatches;  // between the model and the vehicle's own figures
  std::string summary;                   // of what was baked
};

// `files`, if given, gains those that the model is made from.
ModelReport bake_model(const ModelParams& params, const std::string& vehicle_path,
                       VehicleParams& vehicle, std::vector<std::string>* files);

}  // namespace switchback
