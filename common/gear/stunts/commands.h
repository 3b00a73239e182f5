#pragma once

#include <string_view>

#include "common/core/field.h"
#include "common/core/ids.h"

namespace switchback {

// Sets how full a vehicle's boost tank is.
struct SetBoost {
  static constexpr std::string_view kName = "set_boost";
  VehicleId vehicle{};
  double share = 0;

  bool operator==(const SetBoost&) const = default;
  void serialize(auto& ar) { ar(field("vehicle", vehicle), field("share", share, within(0, 1))); }
};

}  // namespace switchback
