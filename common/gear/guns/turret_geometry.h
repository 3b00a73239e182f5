// Where a turret and its barrel are, for shots and for the picture alike.
#pragma once

#include <algorithm>

#include "common/core/assert.h"
#include "common/core/rotation.h"
#include "common/vehicle/parts/body.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

// Half the width of the turret's housing.
inline double turret_size(const VehicleParams& params) {
  SB_ASSERT(params.turret);
  return std::min(0.36 * params.turret->barrel_length_m, 0.38 * params.body.size_m.y);
}

// In the body's frame. The origin is the breech, and x is along the barrel.
inline Pose barrel_pose(const VehicleParams& params, double yaw, double pitch) {
  const Vec3 trunnion = Vec3{0.8, 0, 0.42} * turret_size(params);
  return {to_body_frame(params.body, params.turret->at_m) +
              rotate(from_roll_pitch_yaw(0, 0, -yaw), trunnion),
          from_roll_pitch_yaw(0, -pitch, -yaw)};
}

}  // namespace switchback
