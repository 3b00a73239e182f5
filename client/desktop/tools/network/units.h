// The network view's figures as text.
#pragma once

#include <string>
#include <string_view>

#include "client/desktop/ui/translation.h"
#include "common/core/scalar.h"

namespace switchback::desktop::network {

struct Unit {
  std::string_view key;  // of the catalog
  double scale = 1;      // from the value to the figure that is shown
};

// Values are in meters, radians and seconds, unless the name says otherwise.
inline constexpr Unit kLength{"network.unit.m"};
inline constexpr Unit kAngle{"network.unit.degrees", degrees(1)};
inline constexpr Unit kSpeed{"network.unit.speed"};
inline constexpr Unit kSpin{"network.unit.spin", degrees(1)};
inline constexpr Unit kTime{"network.unit.ms", 1000};
inline constexpr Unit kMilliseconds{"network.unit.ms"};
inline constexpr Unit kPercent{"network.unit.percent"};
inline constexpr Unit kSteps{"network.unit.steps"};

inline std::string with_unit(double value, Unit unit) {
  if (unit.key == kLength.key && value < 1) return ui::tr("network.unit.cm", 100 * value);
  return ui::tr(unit.key, unit.scale * value);
}

}  // namespace switchback::desktop::network
