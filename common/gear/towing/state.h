// The hitch or rope by which a vehicle is towed.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "common/core/field.h"
#include "common/core/ids.h"

namespace switchback {

inline constexpr double kMaxHitchForce = 1e8;  // N

enum class TowLink : std::uint8_t { kHitch, kRope };
constexpr auto enum_names(TowLink /*tag*/) {
  return std::to_array<std::string_view>({"hitch", "rope"});
}

// It is part of the towed vehicle's state, so it is replicated, recorded and restored with it.
struct TowState {
  VehicleId tug = kNoVehicle;
  TowLink link = TowLink::kHitch;
  std::array<float, 3> force{};  // of a hitch on this vehicle in the last tick, in the world

  bool operator==(const TowState&) const = default;
  void serialize(auto& ar) {
    ar(field("tug", tug), field("link", link),
       field("force_n", force, within(kMaxHitchForce).local()));
  }
};

}  // namespace switchback
