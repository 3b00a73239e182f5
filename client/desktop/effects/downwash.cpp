#include "client/desktop/effects/downwash.h"

#include "common/core/scalar.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop {
namespace {

constexpr double kRotorReach = 3;      // rotor radii of height, at which its wash is spent
constexpr double kCushionReach = 1;    // m
constexpr double kFullWashSpeed = 12;  // m/s

}  // namespace

std::optional<Downwash> downwash_of(const World& world, const VehicleState& state,
                                    const Telemetry& telemetry) {
  const KindParams& kind = world.params(state.model).kind;
  const auto* helicopter = std::get_if<HelicopterParams>(&kind);
  if (helicopter == nullptr && !std::holds_alternative<HovercraftParams>(kind)) return std::nullopt;

  const Vec3& at = state.body.position;
  const double ground =
      world.ground_height(under(at)).value_or(world.level().terrain.height_at(at.xy()));
  const double floor = std::max(ground, world.level().water_height_at(at.xy()).value_or(ground));
  const Outline& outline = world.outline(state.model);
  const double height = at.z - outline.rest_height - floor;

  Downwash wash{.center = {at.x, at.y, floor}, .on_water = floor > ground};
  if (helicopter != nullptr) {
    const double rotor = helicopter->rotor.radius_m;
    wash.radius = 0.7 * rotor;
    wash.strength = square(telemetry.rotor_speed) * saturate(1 - height / (kRotorReach * rotor));
  } else {
    wash.radius = outline.chassis.half_size().y;
    const double effort =
        std::abs(state.controls.throttle) + length(state.body.velocity) / kFullWashSpeed;
    wash.strength = 0.6 * saturate(effort) * saturate(1 - height / kCushionReach);
  }
  return wash.strength > 0 && at.z > floor ? std::optional(wash) : std::nullopt;
}

}  // namespace switchback::desktop
