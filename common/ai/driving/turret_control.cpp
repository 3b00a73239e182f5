#include "common/ai/driving/turret_control.h"

#include <optional>

#include "common/core/assert.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

Input with_turret_aimed_at(const World& world, const VehicleState& own, const Vec3& point,
                           Input input, bool hostile) {
  constexpr double kOnTarget = 0.6;  // m
  const std::optional<TurretParams>& turret = world.params(own.model).turret;
  SB_ASSERT(turret.has_value());
  const Vec3 sight = point - (turret->at_m - kUp * world.spec(own.model).rest_height);
  input.aim_yaw = static_cast<float>(std::atan2(-sight.y, sight.x) / kPi);
  input.aim_pitch = static_cast<float>(std::atan2(sight.z, length(sight.xy())) / (kPi / 2));
  const Vec2 off{wrap_angle(input.aim_yaw * kPi - own.turret.yaw),
                 input.aim_pitch * (kPi / 2) - own.turret.pitch};
  input.fire = hostile && turret->gun && length(sight) < turret->gun->range_m &&
               length(off) * length(sight) < kOnTarget;
  return input;
}

Input with_turret_on_nearest(const Situation& now, Input input, bool hostile) {
  if (!now.world.params(now.own.model).turret) return input;
  std::optional<Vec3> nearest;
  for (const ObservedVehicle& other : now.vehicles) {
    const BodyState& body = other.state->body;
    const Vec3 local = now.own.body.frame().to_local(body.position + body.velocity * other.lag);
    if (other.state->id == now.own.id || (nearest && length(local) >= length(*nearest))) continue;
    if (!other.state->is_wrecked() && !seats_of(now.world.params(other.state->model)).empty())
      nearest = local;
  }
  return nearest ? with_turret_aimed_at(now.world, now.own, *nearest, input, hostile) : input;
}

}  // namespace switchback
