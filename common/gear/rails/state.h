// The state of a vehicle that a route carries along in place of its own forces.
#pragma once

#include <cstdint>

#include "common/core/field.h"

namespace switchback {

struct RailState {
  std::uint8_t route = 0;
  bool reverse = false;
  std::uint32_t segment = 0;  // near which it is, counted in the direction of travel
  float speed = 0;            // where the bends allow
  float offset = 0;           // to the right of the route

  bool operator==(const RailState&) const = default;
  void serialize(auto& ar) {
    ar(field("route", route), field("reverse", reverse),
       field("segment", segment, within(0, 1 << 20)),
       field("speed_mps", speed, within(0, 100).in_steps(1.0 / 8)),
       field("offset_m", offset, within(50).in_steps(1.0 / 16)));
  }
};

}  // namespace switchback
