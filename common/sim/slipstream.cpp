#include "common/sim/slipstream.h"

#include <algorithm>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kSlipstreamLength = 30;  // m
constexpr double kMinDraftingSpeed = 5;   // m/s

bool can_draft(const SimBody& body) { return length(body.start_velocity) > kMinDraftingSpeed; }

}  // namespace

Box bounds_with_slipstream(const SimBody& body) {
  if (body.params().body.slipstream <= 0 || !can_draft(body)) return body.bounds;
  return body.bounds.swept(normalized(body.start_velocity) * kSlipstreamLength);
}

double slipstream_drag_share(const SimBody& body, std::span<const SimBody* const> neighbors) {
  if (!can_draft(body)) return 1;
  const Vec3 way = normalized(body.start_velocity);
  const Vec3 own = body.spec().chassis.half_size();
  double draft = 0;
  for (const SimBody* other : neighbors) {
    const Vec3 half = other->spec().chassis.half_size();
    const Vec3 apart = other->frame.origin - body.frame.origin;
    const double ahead = dot(apart, way);
    if (ahead < own.x) continue;
    const double near = saturate(1 - (ahead - own.x - half.x) / kSlipstreamLength);
    const double in_line = saturate(1 - length(apart - way * ahead) / (own.y + half.y));
    const double size = std::min(half.y * half.z / (own.y * own.z), 1.0);
    const double pace = saturate(dot(other->start_velocity, way) / length(body.start_velocity));
    draft = std::max(draft, near * in_line * size * pace);
  }
  return 1 - body.params().body.slipstream * draft;
}

}  // namespace switchback
