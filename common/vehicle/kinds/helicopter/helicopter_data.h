// The keys of a vehicle file with kind = "helicopter", and the state that it carries between ticks.
#pragma once

#include <string_view>

#include "common/core/field.h"
#include "common/core/vec.h"
#include "common/vehicle/parts/part_states.h"
#include "common/vehicle/parts/support_params.h"

namespace switchback {

struct RotorParams {
  double radius_m = 4;
  double thrust_ratio = 1.6;
  double spool_time_s = 3;
  double gravity_scale = 1;
  double max_tilt_deg = 25;
  double stiffness_per_s2 = 12;
  double damping_per_s = 6;
  double yaw_rate_deg_per_s = 70;
  Vec3 drag_per_s{0.1, 0.6, 0.8};

  void serialize(auto& ar) {
    ar(field("radius_m", radius_m, within(0.05, 30)),
       field("thrust_ratio", thrust_ratio, within(1, 10)),
       field("spool_time_s", spool_time_s, within(0, 60)),
       field("gravity_scale", gravity_scale, within(0.01, 4)),
       field("max_tilt_deg", max_tilt_deg, within(1, 60)),
       field("stiffness_per_s2", stiffness_per_s2, within(0.1, 1e4)),
       field("damping_per_s", damping_per_s, within(0.1, 1e3)),
       field("yaw_rate_deg_per_s", yaw_rate_deg_per_s, within(0, 720)),
       field("drag_per_s", drag_per_s, within(0, 100)));
  }
};

struct HelicopterState {
  static constexpr std::string_view kName = "helicopter";
  WheelStates wheels;     // its skids
  float rotor_speed = 0;  // as a share of full speed

  bool operator==(const HelicopterState&) const = default;
  void serialize(auto& ar) {
    ar(field("skids", wheels), field("rotor_speed", rotor_speed, within(0, 1).in_steps(1.0 / 256)));
  }
};

class Helicopter;

struct HelicopterParams {
  using Kind = Helicopter;
  using State = HelicopterState;
  static constexpr std::string_view kName = "helicopter";

  SupportParams supports;
  RotorParams rotor;

  void serialize(auto& ar) {
    ar(field("supports", supports, any().required()), field("rotor", rotor));
  }
};

}  // namespace switchback
