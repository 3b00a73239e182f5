// The keys of a vehicle file with kind = "hovercraft", and the state that it carries between ticks.
#pragma once

#include <string_view>

#include "common/core/field.h"
#include "common/core/vec.h"
#include "common/vehicle/parts/part_states.h"
#include "common/vehicle/parts/support_params.h"

namespace switchback {

struct FanParams {
  double thrust_n = 0;
  double reverse_share = 0.6;
  double strafe_n = 0;
  double turn_nm = 0;
  Vec2 damping_per_s{0.15, 0.9};
  double turn_damping_per_s = 2;

  void serialize(auto& ar) {
    ar(field("thrust_n", thrust_n, within(0, 1e8).required()),
       field("reverse_share", reverse_share, within(0, 1)),
       field("strafe_n", strafe_n, within(0, 1e8)),
       field("turn_nm", turn_nm, within(0, 1e9).required()),
       field("damping_per_s", damping_per_s, within(0, 100)),
       field("turn_damping_per_s", turn_damping_per_s, within(0, 100)));
  }
};

struct HovercraftState {
  static constexpr std::string_view kName = "hovercraft";
  WheelStates wheels;  // its supports

  bool operator==(const HovercraftState&) const = default;
  void serialize(auto& ar) { ar(field("supports", wheels)); }
};

class Hovercraft;

struct HovercraftParams {
  using Kind = Hovercraft;
  using State = HovercraftState;
  static constexpr std::string_view kName = "hovercraft";

  SupportParams supports;
  FanParams fans;

  void serialize(auto& ar) {
    ar(field("supports", supports, any().required()), field("fans", fans, any().required()));
  }
};

}  // namespace switchback
