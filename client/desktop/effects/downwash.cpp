#include "client/desktop/effects/downwash.h"

#include "common/core/scalar.h"
#include "common/vehicle/readout.h"

namespace switchback::desktop {

std::optional<Downwash> downwash_of(const World& world, const VehicleState& state,
                                    const Telemetry& telemetry) {
  const VehicleSpec& spec = world.spec(state.model);
  if (!spec.downwash) return std::nullopt;

  const Vec3& at = state.body.position;
  const double ground =
      world.ground_height(under(at)).value_or(world.level().terrain.height_at(at.xy()));
  const double floor = std::max(ground, world.level().water_height_at(at.xy()).value_or(ground));
  const double height = at.z - spec.rest_height - floor;
  const double strength = readout_of(world.params(state.model), state, telemetry).downwash *
                          saturate(1 - height / spec.downwash->reach);
  if (strength <= 0 || at.z <= floor) return std::nullopt;
  return Downwash{{at.x, at.y, floor}, spec.downwash->radius, strength, floor > ground};
}

}  // namespace switchback::desktop
