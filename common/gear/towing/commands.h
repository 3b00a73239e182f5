// The command that joins two vehicles, or parts them.
#pragma once

#include <string_view>

#include "common/core/field.h"
#include "common/core/ids.h"
#include "common/gear/towing/state.h"

namespace switchback {

// With no tug, it releases the vehicle. Drivers do the same through their input.
struct Tow {
  static constexpr std::string_view kName = "tow";
  VehicleId vehicle{};
  TowState by;

  bool operator==(const Tow&) const = default;
  void serialize(auto& ar) { ar(field("vehicle", vehicle), field("by", by)); }
};

}  // namespace switchback
