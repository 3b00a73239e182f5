#include "client/replica/prediction/interpolation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kMaxExtrapolation = 0.5;  // s
// A vehicle higher than this many times its height at rest is in the air.
constexpr double kAirborne = 1.4;

struct GroundPlane {
  double height = 0;
  Vec3 normal;
};

// The plane under a vehicle, from four points, which evens out bumps as its wheels would.
std::optional<GroundPlane> ground_plane_at(const World& world, const Vec3& at, double reach) {
  const std::array<Vec2, 4> offsets{{{reach, 0}, {-reach, 0}, {0, reach}, {0, -reach}}};
  std::array<double, 4> heights{};
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const auto height = world.ground_height({at.xy() + offsets[i], at.z + reach / 2});
    if (!height) return std::nullopt;
    heights[i] = *height;
  }
  const Vec3 normal = normalized(Vec3{heights[1] - heights[0], heights[3] - heights[2], 2 * reach});
  // Anything steeper than 45° is a wall or a cliff.
  if (square(normal.z) < 0.5) return std::nullopt;
  return GroundPlane{(heights[0] + heights[1] + heights[2] + heights[3]) / 4, normal};
}

void follow_ground(const World& world, const VehicleState& from, BodyState& to) {
  const VehicleSpec& spec = world.spec(from.model);
  const auto start = ground_plane_at(world, from.body.position, spec.radius / 2);
  const auto end = ground_plane_at(world, to.position, spec.radius / 2);
  if (!start || !end) return;
  const double clearance = from.body.position.z - start->height;
  const double rise = std::abs(end->height - start->height);
  if (clearance < 0 || rise > distance(from.body.position, to.position)) return;
  if (clearance > kAirborne * spec.rest_height) {
    to.position.z = std::max(to.position.z, end->height + spec.rest_height);
    return;
  }
  const Quat tilt = from_rotation_vector(cross(start->normal, end->normal));
  to.position.z = end->height + clearance;
  to.orientation = normalized(tilt * to.orientation);
  to.velocity = rotate(tilt, to.velocity);
}

}  // namespace

BodyState interpolate(const BodyState& from, const BodyState& to, double seconds, double share) {
  const double rest = 1 - share;
  const Vec3 bend = (from.velocity * rest - to.velocity * share) * (seconds * share * rest);
  return {mix(from.position, to.position, smoothstep(share)) + bend,
          slerp(from.orientation, to.orientation, share), mix(from.velocity, to.velocity, share),
          mix(from.angular_velocity, to.angular_velocity, share)};
}

BodyState extrapolate(const World& world, const VehicleState& vehicle, double seconds) {
  const BodyState& from = vehicle.body;
  if (vehicle.asleep || seconds <= 0) return from;
  seconds = std::min(seconds, kMaxExtrapolation);
  // Pitch and roll are mostly the springs, which swing back before the guess is over.
  const Vec3 up = rotate(from.orientation, kUp);
  const Quat half_turn = from_rotation_vector(up * (dot(from.angular_velocity, up) * seconds / 2));
  const Vec3 midway_velocity = rotate(half_turn, from.velocity);
  BodyState to{from.position + midway_velocity * seconds,
               normalized(half_turn * half_turn * from.orientation),
               rotate(half_turn, midway_velocity), from.angular_velocity};
  follow_ground(world, vehicle, to);
  return to;
}

}  // namespace switchback
