#include "client/replica/correction_rule.h"

#include <algorithm>

#include "common/core/assert.h"

namespace switchback {
namespace {

bool is_at_rest(const BodyState& body, const CorrectionSettings& settings) {
  // A point one meter from the center moves as fast as the body spins.
  return length(body.velocity) + length(body.angular_velocity) < settings.resting_speed;
}

// The error shrinks by the same share on every tick. Part of that is done here and now, and the
// rest by a velocity that differs from the target's, so the physics carries it out and other
// bodies feel it.
Correction blend_toward(const BodyState& local, const BodyState& target,
                        const CorrectionSettings& settings, double seconds) {
  // 1 - exp(-t/T), to second order.
  const double share = std::min(1.0, seconds / (settings.blend_time + seconds / 2));
  const double direct = settings.blend_direct_share;
  const Vec3 move =
      clamp_length((target.position - local.position) * share, settings.blend_max_speed * seconds);
  const Vec3 turn = to_rotation_vector(target.orientation * inverse(local.orientation)) * share;
  const Vec3 closing_velocity = target.velocity + move * ((1 - direct) / seconds);
  const Vec3 push =
      clamp_length(closing_velocity - local.velocity, settings.blend_max_acceleration * seconds);

  const BodyState body{
      local.position + move * direct,
      normalized(from_rotation_vector(turn * direct) * local.orientation),
      clamp_length(local.velocity + push, kMaxSpeed),
      clamp_length(target.angular_velocity + turn * ((1 - direct) / seconds), kMaxSphereSpin)};
  return {body,
          CorrectionBand::kBlend,
          {},
          std::max(length(move), length(move * direct + push * seconds))};
}

}  // namespace

double teleport_gap(const CorrectionSettings& settings, double speed) {
  return std::max(settings.teleport_distance, speed * settings.teleport_travel_time);
}

CorrectionBand classify(const BodyState& local, const BodyState& target,
                        const CorrectionSettings& settings) {
  if (local == target) return CorrectionBand::kIgnore;
  const double gap = distance(local.position, target.position);
  const double angle = angle_between(local.orientation, target.orientation);
  if (gap < settings.ignore_distance && angle < settings.ignore_angle &&
      distance(local.velocity, target.velocity) < settings.ignore_speed &&
      distance(local.angular_velocity, target.angular_velocity) < settings.ignore_spin) {
    return CorrectionBand::kIgnore;
  }
  const double speed = std::max(length(local.velocity), length(target.velocity));
  if (gap > teleport_gap(settings, speed) || angle > settings.teleport_angle ||
      (is_at_rest(local, settings) && is_at_rest(target, settings))) {
    return CorrectionBand::kTeleport;
  }
  return CorrectionBand::kBlend;
}

Correction correct(const BodyState& local, const BodyState& target, const BlendState& blend,
                   const CorrectionSettings& settings, double seconds, CorrectionBand min_band) {
  SB_ASSERT(seconds > 0);
  const CorrectionBand band = std::max(min_band, classify(local, target, settings));
  const double gap = distance(local.position, target.position);
  if (band == CorrectionBand::kIgnore) {
    return blend.active ? Correction{target, CorrectionBand::kBlend, {}, gap} : Correction{local};
  }
  const double stuck_time = gap > settings.stuck_distance ? blend.stuck_time + seconds : 0;
  if (band == CorrectionBand::kTeleport || stuck_time > settings.stuck_timeout) {
    return {target, CorrectionBand::kTeleport, {}, gap};
  }
  Correction correction = blend_toward(local, target, settings, seconds);
  correction.blend = {true, stuck_time};
  return correction;
}

}  // namespace switchback
