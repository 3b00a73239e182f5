#include "common/ai/driving/gunnery.h"

#include <optional>

#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kOnTarget = 0.6;  // m

}  // namespace

Input aiming_at_nearest(const Situation& now, Input input, bool hostile) {
  const std::optional<TurretParams>& turret = now.world.params(now.own.model).turret;
  if (!turret) return input;
  std::optional<Vec3> nearest;
  for (const SeenVehicle& other : now.vehicles) {
    const BodyState& body = other.state->body;
    const Vec3 local = now.own.body.frame().to_local(body.position + body.velocity * other.lag);
    if (other.state->id == now.own.id || (nearest && length(local) >= length(*nearest))) continue;
    if (!other.state->is_wrecked() && !seats_of(now.world.params(other.state->model)).empty())
      nearest = local;
  }
  if (!nearest) return input;
  const Vec3 sight = *nearest - (turret->at_m - kUp * now.outline.rest_height);
  input.aim_yaw = static_cast<float>(std::atan2(-sight.y, sight.x) / kPi);
  input.aim_pitch = static_cast<float>(std::atan2(sight.z, length(sight.xy())) / (kPi / 2));
  const Vec2 off{wrap_angle(input.aim_yaw * kPi - now.own.turret.yaw),
                 input.aim_pitch * (kPi / 2) - now.own.turret.pitch};
  input.fire = hostile && turret->gun && length(sight) < turret->gun->range_m &&
               length(off) * length(sight) < kOnTarget;
  return input;
}

}  // namespace switchback
