// The keys of a vehicle file with kind = "motorcycle".
#pragma once

#include <string_view>

#include "common/core/field.h"
#include "common/vehicle/kinds/wheeled/wheeled_data.h"

namespace switchback {

struct LeanParams {
  double max_angle_deg = 40;
  double stiffness_per_s2 = 150;
  double damping_per_s = 22;

  void serialize(auto& ar) {
    ar(field("max_angle_deg", max_angle_deg, within(5, 60)),
       field("stiffness_per_s2", stiffness_per_s2, within(10, 1e4)),
       field("damping_per_s", damping_per_s, within(1, 1e3)));
  }
};

class Motorcycle;

struct MotorcycleParams {
  using Kind = Motorcycle;
  static constexpr std::string_view kName = "motorcycle";

  WheeledParams base;  // the kind that it extends, whose keys stand at the top level too
  LeanParams lean;

  void serialize(auto& ar) {
    base.serialize(ar);
    ar(field("lean", lean));
  }
};

}  // namespace switchback
