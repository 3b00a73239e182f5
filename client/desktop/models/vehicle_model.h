// What a vehicle looks like. This is the one place that chooses a model for a vehicle.
#pragma once

#include <cstdint>
#include <vector>

#include "client/desktop/scene/scene.h"
#include "common/vehicle/outline.h"
#include "common/vehicle/telemetry.h"

namespace switchback::desktop {

enum class BodyStyle : std::uint8_t { kSedan, kOffroader, kTruck };

// Judged by proportions, so that a vehicle from any file looks the part.
BodyStyle choose_style(const Outline& outline, const Telemetry& telemetry);

struct VehicleModel {
  SharedMesh body;
  SharedMesh wheel;

  // Appends the body, then each wheel as `telemetry` steers, turns and lifts it.
  void add_pieces(const Pose& pose, const Telemetry& telemetry, Color paint,
                  std::vector<Piece>& pieces) const;
};

// `telemetry` is that of any state of the vehicle.
VehicleModel make_model(const Outline& outline, const Telemetry& telemetry);

}  // namespace switchback::desktop
