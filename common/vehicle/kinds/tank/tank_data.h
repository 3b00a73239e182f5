// The keys of a vehicle file with kind = "tank", and the state that it carries between ticks.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "common/core/curve.h"
#include "common/core/field.h"
#include "common/vehicle/parts/axle_params.h"
#include "common/vehicle/parts/part_states.h"
#include "common/vehicle/parts/tire_params.h"

namespace switchback {

struct TrackParams {
  double torque_nm = 0;
  double damping_nms = 0;
  Curve inside_torque_by_speed_mps{{0, -0.4}, {15, -0.2}};
  double turn_grip_loss = 0.6;
  double turn_grip_rate_per_s = 3;
  double turn_in_place_throttle = 0.6;
  std::optional<double> direct_speed_mps;
  std::optional<double> max_reverse_speed_mps;

  void serialize(auto& ar) {
    ar(field("torque_nm", torque_nm, within(0, 1e8).required()),
       field("damping_nms", damping_nms, within(0, 1e8).required()),
       field("inside_torque_by_speed_mps", inside_torque_by_speed_mps, within(-1, 300)),
       field("turn_grip_loss", turn_grip_loss, within(0, 0.99)),
       field("turn_grip_rate_per_s", turn_grip_rate_per_s, within(0.01, 1000)),
       field("turn_in_place_throttle", turn_in_place_throttle, within(0, 1)),
       field("direct_speed_mps", direct_speed_mps, within(0.01, 300)),
       field("max_reverse_speed_mps", max_reverse_speed_mps, within(0.1, 300)));
  }
};

struct TankState {
  static constexpr std::string_view kName = "tank";
  WheelStates wheels;
  float grip_loss = 0;  // sideways, of the wheels with a positive steer_factor

  bool operator==(const TankState&) const = default;
  void serialize(auto& ar) {
    ar(field("wheels", wheels), field("grip_loss", grip_loss, within(0, 1).in_steps(1.0 / 64)));
  }
};

class Tank;

struct TankParams {
  using Kind = Tank;
  using State = TankState;
  static constexpr std::string_view kName = "tank";

  TireParams tire;
  std::vector<AxleParams> axles;
  TrackParams tracks;

  void serialize(auto& ar) {
    ar(field("tire", tire, any().required()),
       field("axle", axles, any().at_most(kMaxWheels / 2).required()),
       field("tracks", tracks, any().required()));
  }
};

}  // namespace switchback
