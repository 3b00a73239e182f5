// What hits do to vehicles. Only a server makes these commands, so it alone decides that.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "common/core/field.h"
#include "common/core/ids.h"
#include "common/gear/damage/state.h"

namespace switchback {

struct AddDamage {
  static constexpr std::string_view kName = "harm";
  VehicleId vehicle{};
  std::uint16_t damage = 0;  // to add
  Dent dent;

  bool operator==(const AddDamage&) const = default;
  void serialize(auto& ar) {
    ar(field("vehicle", vehicle), field("damage", damage), field("dent", dent));
  }
};

struct Wreck {
  static constexpr std::string_view kName = "wreck";
  VehicleId vehicle{};
  VehicleId by = kNoVehicle;
  WreckCause cause = WreckCause::kDamage;
  WreckScript script = WreckScript::kNone;
  std::optional<RailState> rail;  // that it is on, or was just knocked off

  bool operator==(const Wreck&) const = default;
  void serialize(auto& ar) {
    ar(field("vehicle", vehicle), field("by", by), field("cause", cause), field("script", script),
       field("rail", rail));
  }
};

// Makes it as good as new, where it is.
struct Repair {
  static constexpr std::string_view kName = "repair";
  VehicleId vehicle{};

  bool operator==(const Repair&) const = default;
  void serialize(auto& ar) { ar(field("vehicle", vehicle)); }
};

}  // namespace switchback
