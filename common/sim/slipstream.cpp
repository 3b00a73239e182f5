#include "common/sim/slipstream.h"

#include <algorithm>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kSlipstreamLength = 30;    // m
constexpr double kLeastShelteredSpeed = 5;  // m/s

bool can_be_sheltered(const Actor& actor) {
  return length(actor.start_velocity) > kLeastShelteredSpeed;
}

}  // namespace

Box bounds_with_slipstream(const Actor& actor) {
  if (!can_be_sheltered(actor)) return actor.bounds;
  return actor.bounds.swept(normalized(actor.start_velocity) * kSlipstreamLength);
}

double share_of_air(const Actor& actor, std::span<const Actor* const> neighbors) {
  if (!can_be_sheltered(actor)) return 1;
  const Vec3 way = normalized(actor.start_velocity);
  const Vec3 own = actor.model->vehicle.outline().chassis.half_size();
  double shelter = 0;
  for (const Actor* other : neighbors) {
    const Vec3 half = other->model->vehicle.outline().chassis.half_size();
    const Vec3 apart = other->frame.origin - actor.frame.origin;
    const double ahead = dot(apart, way);
    if (ahead < own.x) continue;
    const double near = saturate(1 - (ahead - own.x - half.x) / kSlipstreamLength);
    const double in_line = saturate(1 - length(apart - way * ahead) / (own.y + half.y));
    const double size = std::min(half.y * half.z / (own.y * own.z), 1.0);
    const double pace = saturate(dot(other->start_velocity, way) / length(actor.start_velocity));
    shelter = std::max(shelter, near * in_line * size * pace);
  }
  return 1 - actor.model->vehicle.params().body.slipstream * shelter;
}

}  // namespace switchback
