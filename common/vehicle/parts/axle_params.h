// An [[axle]] table of a vehicle file: a pair of wheels with their springs and brakes, or with a
// track of 0, a single wheel.
#pragma once

#include <optional>

#include "common/core/field.h"
#include "common/core/vec.h"
#include "common/vehicle/parts/powertrain_params.h"

namespace switchback {

// What sets one wheel apart from its axle.
struct WheelParams {
  std::optional<double> radius_m;
  Vec3 offset_m;
  std::optional<bool> driven;
  double steer_factor = 1;
  double longitudinal_factor = 1;
  double lateral_factor = 1;

  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("radius_m", radius_m, within(0.02, 3)), field("offset_m", offset_m, within(5)),
       field("driven", driven), field("steer_factor", steer_factor, within(1)),
       field("longitudinal_factor", longitudinal_factor, within(0.01, 10)),
       field("lateral_factor", lateral_factor, within(0.01, 10)));
  }
};

// Springs, dampers and brakes are per wheel and act at the wheel.
struct AxleParams {
  double x_m = 0;
  double track_m = 0;
  double spring_n_per_m = 0;
  double damper_ns_per_m = 0;
  std::optional<double> bump_damper_ns_per_m;
  std::optional<double> rebound_damper_ns_per_m;
  double travel_m = 0;
  double suspension_bias_m = 0;
  double anti_roll_n_per_m = 0;
  std::optional<double> max_push_out_n;
  double max_steer_deg = 0;
  double brake_nm = 0;
  double handbrake_nm = 0;
  double handbrake_grip_loss = 0;
  bool driven = false;
  double torque_share = 1;
  DifferentialParams differential;
  WheelParams left;
  WheelParams right;

  template <class Archive>
  void serialize(Archive& ar) {
    constexpr Rule kDamper = within(0, 1e8);
    constexpr Rule kBrake = within(0, 1e7);
    ar(field("x_m", x_m, within(25).required()),
       field("track_m", track_m, within(0, 25).required()),
       field("spring_n_per_m", spring_n_per_m, within(1, 1e9).required()),
       field("damper_ns_per_m", damper_ns_per_m, kDamper.required()),
       field("bump_damper_ns_per_m", bump_damper_ns_per_m, kDamper),
       field("rebound_damper_ns_per_m", rebound_damper_ns_per_m, kDamper),
       field("travel_m", travel_m, within(0.005, 5).required()),
       field("suspension_bias_m", suspension_bias_m, within(5)),
       field("anti_roll_n_per_m", anti_roll_n_per_m, within(0, 1e9)),
       field("max_push_out_n", max_push_out_n, within(0, 1e9)),
       field("max_steer_deg", max_steer_deg, within(70)), field("brake_nm", brake_nm, kBrake),
       field("handbrake_nm", handbrake_nm, kBrake),
       field("handbrake_grip_loss", handbrake_grip_loss, within(0, 0.99)), field("driven", driven),
       field("torque_share", torque_share, within(0.01, 100)), field("differential", differential),
       field("left", left), field("right", right));
  }
};

}  // namespace switchback
