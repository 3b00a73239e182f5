// The network view's figures as text.
#pragma once

#include <cstdint>
#include <string>

namespace switchback::desktop::network {

// Values are in meters, radians and seconds, unless the name says otherwise.
enum class Unit : std::uint8_t {
  kLength,
  kAngle,
  kSpeed,
  kSpin,
  kTime,
  kMilliseconds,
  kPercent,
  kSteps,
};

std::string with_unit(double value, Unit unit);

}  // namespace switchback::desktop::network
