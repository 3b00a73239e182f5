// Which of the clients' paints a driver's vehicle has, unless its mode paints it.
#pragma once

#include <cstdint>
#include <string_view>

#include "common/core/field.h"
#include "common/core/ids.h"
#include "proto/values/game_values.h"

namespace switchback {

inline constexpr int kPaintCount = 16;

// Paints count from 1.
constexpr int default_paint(VehicleId id) {
  return 1 + static_cast<int>(number_of(id) % kPaintCount);
}

// A game value of each vehicle whose paint is not its default.
struct DriverPaint {
  static constexpr std::string_view kName = "driver_paint";
  static constexpr Audience kAudience = Audience::kEveryone;
  int paint = 1;

  void serialize(auto& ar) { ar(field("paint", paint, within(1, kPaintCount))); }
};

}  // namespace switchback
