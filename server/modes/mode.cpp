#include "server/modes/mode.h"

#include <algorithm>

#include "common/sim/world.h"

namespace switchback {

bool needs_placing(const World& world, VehicleId vehicle) {
  return std::ranges::any_of(world.events(), [&](const Event& event) {
    return event.vehicle == vehicle &&
           (event.type == EventType::kResetRequested || event.type == EventType::kLeftLevel);
  });
}

}  // namespace switchback
