#include "common/gear/damage/wreck_choice.h"

#include <cmath>

#include "common/level/rail_line.h"

namespace switchback {

WreckScript thrown_from(const Box& chassis, const Vec3& point) {
  const double ahead = (point.x - chassis.center().x) / chassis.half_size().x;
  const double left = (point.y - chassis.center().y) / chassis.half_size().y;
  if (std::abs(ahead) > std::abs(left)) {
    return ahead > 0 ? WreckScript::kFlipForward : WreckScript::kFlipBackward;
  }
  return left > 0 ? WreckScript::kRollRight : WreckScript::kRollLeft;
}

WreckScript rail_wreck(const World& world, const VehicleState& vehicle, const RailState& rail,
                       WreckCause cause, const Vec3& point) {
  const RailLine* line = world.rail_line(rail);
  if (line == nullptr) return WreckScript::kNone;
  const double traveled = line->nearest(vehicle.body.position.xy(), rail.segment).along;
  const double along = rail.reverse ? line->length() - traveled : traveled;
  for (const WreckHint& hint : world.level().routes[rail.route].wreck_hints) {
    if (hint.reverse == rail.reverse && along >= hint.from && along <= hint.to) return hint.script;
  }
  switch (cause) {
    case WreckCause::kDriverShot:
      return rail.offset < 0 ? WreckScript::kVeerLeft : WreckScript::kVeerRight;
    case WreckCause::kSpunOut:
      return WreckScript::kSpinOut;
    case WreckCause::kDamage:
    case WreckCause::kKnockedOff:
    case WreckCause::kCountedOut:
      break;
  }
  return thrown_from(world.outline(vehicle.model).chassis, point);
}

}  // namespace switchback
