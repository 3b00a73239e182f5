// A derby's part of the report.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/vehicle/vehicle_state.h"

namespace switchback {

struct DerbyPlace {
  std::string name;
  bool ai = false;
  VehicleId vehicle = kNoVehicle;
  std::size_t position = 0;
  double damage = 0;                // from 0 to 1
  std::optional<double> out_at;     // s, unless it was still running
  std::optional<WreckCause> cause;  // unless it was running, or left

  void serialize(auto& ar) {
    ar(field("position", position), field("name", name), field("ai", ai), field("vehicle", vehicle),
       field("damage", damage), field("out_at_s", out_at), field("cause", cause));
  }
};

struct DerbyResult {
  static constexpr std::string_view kList = "derbies";

  std::uint32_t number = 0;
  bool complete = false;           // as opposed to called off
  std::vector<DerbyPlace> places;  // the winner first

  void serialize(auto& ar) {
    ar(field("number", number), field("complete", complete), field("results", places));
  }
};

}  // namespace switchback
