// Where a shot ended, as the server found. It changes nothing, and becomes an event of the coming
// step.
#pragma once

#include <string_view>

#include "common/core/field.h"
#include "common/core/ids.h"
#include "common/core/vec.h"

namespace switchback {

struct Shot {
  static constexpr std::string_view kName = "shot";
  VehicleId vehicle{};
  VehicleId hit = kNoVehicle;
  Vec3 end;

  bool operator==(const Shot&) const = default;
  void serialize(auto& ar) {
    ar(field("vehicle", vehicle), field("hit", hit), field("end_m", end, within(1e5)));
  }
};

}  // namespace switchback
