// The command that puts a vehicle on a rail, where it stays until something hits it.
#pragma once

#include <string_view>

#include "common/core/field.h"
#include "common/core/ids.h"
#include "common/gear/rails/state.h"

namespace switchback {

struct PutOnRail {
  static constexpr std::string_view kName = "put_on_rail";
  VehicleId vehicle{};
  RailState rail;

  bool operator==(const PutOnRail&) const = default;
  void serialize(auto& ar) { ar(field("vehicle", vehicle), field("rail", rail)); }
};

}  // namespace switchback
