// The [assists] table of a vehicle file: help that physics would not give. All are off by default.
// Strengths are accelerations, so that the same figures suit any mass.
#pragma once

#include <optional>

#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

struct UprightParams {
  double roll_limit_deg = 0;
  double pitch_limit_deg = 0;
  double stiffness_per_s2 = 40;
  double damping_per_s = 8;

  void serialize(auto& ar) {
    ar(field("roll_limit_deg", roll_limit_deg, within(0, 180)),
       field("pitch_limit_deg", pitch_limit_deg, within(0, 180)),
       field("stiffness_per_s2", stiffness_per_s2, within(0, 1e4)),
       field("damping_per_s", damping_per_s, within(0, 1e3)));
  }
};

struct FlipParams {
  double lift_mps2 = 12;
  double torque_radps2 = 30;
  double time_s = 1;

  void serialize(auto& ar) {
    ar(field("lift_mps2", lift_mps2, within(0, 100)),
       field("torque_radps2", torque_radps2, within(0, 1e3)),
       field("time_s", time_s, within(0.05, 10)));
  }
};

struct AssistParams {
  double anti_flip_per_s = 0;
  Vec3 air_control_radps2;  // roll, pitch, yaw
  std::optional<UprightParams> upright;
  std::optional<FlipParams> flip;

  void serialize(auto& ar) {
    ar(field("anti_flip_per_s", anti_flip_per_s, within(0, 50)),
       field("air_control_radps2", air_control_radps2, within(0, 100)), field("upright", upright),
       field("flip", flip));
  }
};

}  // namespace switchback
