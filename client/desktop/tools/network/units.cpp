#include "client/desktop/tools/network/units.h"

#include "client/desktop/ui/translation.h"
#include "common/core/scalar.h"

namespace switchback::desktop::network {

std::string with_unit(double value, Unit unit) {
  switch (unit) {
    case Unit::kLength:
      return value < 1 ? ui::tr("network.unit.cm", 100 * value) : ui::tr("network.unit.m", value);
    case Unit::kAngle:
      return ui::tr("network.unit.degrees", degrees(value));
    case Unit::kSpeed:
      return ui::tr("network.unit.speed", value);
    case Unit::kSpin:
      return ui::tr("network.unit.spin", degrees(value));
    case Unit::kTime:
      return ui::tr("network.unit.ms", 1000 * value);
    case Unit::kMilliseconds:
      return ui::tr("network.unit.ms", value);
    case Unit::kPercent:
      return ui::tr("network.unit.percent", value);
    case Unit::kSteps:
      return ui::tr("network.unit.steps", value);
  }
  return {};
}

}  // namespace switchback::desktop::network
