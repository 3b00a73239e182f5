#include "server/modes/salvage/crew/rescue.h"

#include <cmath>

#include "common/ai/planar_geometry.h"
#include "common/core/assert.h"
#include "server/modes/salvage/tactics/sight.h"

namespace switchback {
namespace {

constexpr double kRescueSpeed = 16;  // m/s
constexpr int kArcPieces = 12;

bool is_arc_clear(const World& world, const Vec3& from, const Vec3& to, double pitch) {
  const double flight = length((to - from).xy()) / (kThrowingSpeed * std::cos(pitch));
  Vec3 last = from;
  for (int piece = 1; piece <= kArcPieces; ++piece) {
    const double share = 1.0 * piece / kArcPieces;
    const Vec3 next =
        mix(from, to, share) + kUp * (kGravity * square(flight) * share * (1 - share) / 2);
    if (world.cast(last, next)) return false;
    last = next;
  }
  return true;
}

}  // namespace

Vec3 throwing_point(const World& world, const VehicleState& thrower) {
  return eye_of(world, thrower) + kUp * 1.5;
}

// tan(pitch) = (v² ± √(v⁴ − g (g x² + 2 y v²))) / (g x)
std::optional<double> clear_throw(const World& world, const Vec3& from, const Vec3& to) {
  const double run = length((to - from).xy());
  const double v2 = square(kThrowingSpeed);
  const double slack = square(v2) - kGravity * (kGravity * square(run) + 2 * (to.z - from.z) * v2);
  if (slack < 0 || run < 1) return std::nullopt;
  for (const double side : {1, -1}) {
    const double pitch = std::atan2(v2 + side * std::sqrt(slack), kGravity * run);
    if (is_arc_clear(world, from, to, pitch)) return pitch;
  }
  return std::nullopt;
}

Input rescue(TacticalMap& map, const VehicleState& own, const TeammateOrders& orders,
             GoalDriver& driver) {
  SB_ASSERT(orders.wreck != nullptr);
  const World& world = map.world();
  const VehicleState& wreck = *orders.wreck;
  const double touching = map.radius_of(own) + map.radius_of(wreck);
  const Vec2 way = place_of(wreck) - place_of(own);
  Input input = length(way) < touching + 0.8 * kHelpingGap
                    ? driver.stand(own)
                    : driver.go(own,
                                {place_of(wreck), wreck.body.position.z,
                                 touching + 0.7 * kHelpingGap, touching + 1},
                                std::min(kRescueSpeed, 3 + (length(way) - touching) / 3));
  if (!orders.may_throw || length(wreck.body.velocity) > 1) return input;
  const std::optional<double> pitch =
      clear_throw(world, throwing_point(world, own), eye_of(world, wreck));
  if (!pitch) return input;
  input.aim_yaw = static_cast<float>(
      wrap_angle(heading(own.body.orientation) - std::atan2(way.y, way.x)) / kPi);
  input.aim_pitch = static_cast<float>(*pitch / (kPi / 2));
  input.fire = true;
  return input;
}

}  // namespace switchback
