// A turret, which turns toward the aim at its own pace.
#pragma once

#include "common/core/scalar.h"
#include "common/vehicle/input.h"
#include "common/vehicle/parts/equipment_params.h"
#include "common/vehicle/parts/part_states.h"

namespace switchback {

// Returns whether it is still on its way.
inline bool turn_turret(const TurretParams& turret, const Input& controls, double dt,
                        TurretState& state) {
  const double yaw = clamp_abs(controls.aim_yaw * kPi, radians(turret.yaw_limit_deg));
  const double pitch = std::clamp(controls.aim_pitch * (kPi / 2), radians(turret.pitch_range_deg.x),
                                  radians(turret.pitch_range_deg.y));
  // Only a turret with no limit may take the short way across its back.
  const double yaw_left =
      turret.yaw_limit_deg >= 180 ? wrap_angle(yaw - state.yaw) : yaw - state.yaw;
  const double pitch_left = pitch - state.pitch;
  if (std::abs(yaw_left) + std::abs(pitch_left) < 1e-6) return false;
  const double yaw_step = clamp_abs(yaw_left, radians(turret.yaw_rate_deg_per_s) * dt);
  const double pitch_step = clamp_abs(pitch_left, radians(turret.pitch_rate_deg_per_s) * dt);
  state.yaw = static_cast<float>(wrap_angle(state.yaw + yaw_step));
  state.pitch = static_cast<float>(state.pitch + pitch_step);
  return true;
}

}  // namespace switchback
