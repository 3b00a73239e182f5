// The keys of a vehicle file with kind = "boat", and the state that it carries between ticks.
#pragma once

#include <string_view>

#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

struct PropellerParams {
  double thrust_n = 0;
  Vec3 at_m;
  double diameter_m = 0.4;
  double pitch_speed_mps = 30;
  double reverse_share = 0.5;

  void serialize(auto& ar) {
    ar(field("thrust_n", thrust_n, within(0, 1e8).required()),
       field("at_m", at_m, within(50).required()),
       field("diameter_m", diameter_m, within(0.02, 10)),
       field("pitch_speed_mps", pitch_speed_mps, within(0.5, 200)),
       field("reverse_share", reverse_share, within(0, 1)));
  }
};

struct RudderParams {
  double area_m2 = 0.1;
  double max_angle_deg = 30;
  double time_to_lock_s = 0.5;

  void serialize(auto& ar) {
    ar(field("area_m2", area_m2, within(0, 100)),
       field("max_angle_deg", max_angle_deg, within(0, 60)),
       field("time_to_lock_s", time_to_lock_s, within(0, 30)));
  }
};

struct BoatState {
  static constexpr std::string_view kName = "boat";
  float rudder = 0;  // from -1 to 1; positive turns right

  bool operator==(const BoatState&) const = default;
  void serialize(auto& ar) { ar(field("rudder", rudder, within(1).in_steps(1.0 / 256))); }
};

class Boat;

struct BoatParams {
  using Kind = Boat;
  using State = BoatState;
  static constexpr std::string_view kName = "boat";

  PropellerParams propeller;
  RudderParams rudder;
  double planing_area_m2 = 0;

  void serialize(auto& ar) {
    ar(field("propeller", propeller, any().required()), field("rudder", rudder),
       field("planing_area_m2", planing_area_m2, within(0, 1000)));
  }
};

}  // namespace switchback
