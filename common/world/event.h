// What happened in a step. The tick lets a client tell a replayed event from a new one.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "common/core/field.h"
#include "common/core/ids.h"
#include "common/core/tick.h"
#include "common/core/vec.h"

namespace switchback {

enum class EventType : std::uint8_t {
  kCollision,       // a chassis hit something at 1 m/s or more
  kLeftLevel,       // on every tick that a vehicle is outside the level
  kResetRequested,  // the driver's `Input::reset` changed, which asks for a safe place
  kShot,            // the vehicle fired, and the shot ended at the position, on the other if any
  kWreck,           // by the other, if any
  kStab,            // the vehicle's harpoon entered the other
  kEnteredZone,     // with its center of mass
  kLeftZone,
  kPad,  // the vehicle took the other, which is a pad
};
constexpr auto enum_names(EventType /*tag*/) {
  return std::to_array<std::string_view>({"collision", "left_level", "reset_requested", "shot",
                                          "wreck", "stab", "entered_zone", "left_zone", "pad"});
}

struct Event {
  Tick tick = 0;
  EventType type = EventType::kCollision;
  VehicleId vehicle = kNoVehicle;
  VehicleId other = kNoVehicle;  // none for the level itself
  Vec3 position;
  double impulse = 0;     // N·s, that would stop the two from closing
  std::uint8_t zone = 0;  // its index in the level

  bool operator==(const Event&) const = default;
  void serialize(auto& ar) {
    ar(field("tick", tick), field("type", type), field("vehicle", vehicle), field("other", other),
       field("position_m", position, within(1e5)), field("impulse_ns", impulse, within(0, 1e12)),
       field("zone", zone));
  }
};

}  // namespace switchback
