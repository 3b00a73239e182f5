#include "client/desktop/camera/camera_collision.h"

#include <algorithm>

#include "client/desktop/camera/chase_camera.h"
#include "common/level/casts.h"

namespace switchback::desktop {
namespace {

constexpr double kMaxPostWidth = 0.8;      // m
constexpr double kWallProbeRadius = 0.35;  // m

// Null if that is all of it.
std::unique_ptr<const Mesh> visible_scenery(const Level& level) {
  if (std::ranges::all_of(level.surfaces, &Surface::visible)) return nullptr;
  auto mesh = std::make_unique<Mesh>(level.scenery);
  std::erase_if(mesh->triangles,
                [&](const MeshTriangle& each) { return !level.surfaces[each.surface].visible; });
  return mesh;
}

}  // namespace

CameraCollision::CameraCollision(const Level& level)
    : level_(&level),
      visible_(visible_scenery(level)),
      scenery_(visible_ ? *visible_ : level.scenery) {
  movers_.reserve(level.movers.size());
  for (const Mover& mover : level.movers) movers_.emplace_back(mover.mesh);
}

double CameraCollision::floor_under(const Vec3& point) const {
  double floor = level_->terrain.height_at(point.xy());
  if (const Water* water = level_->water_at(point.xy());
      water != nullptr && water->height < point.z) {
    floor = std::max(floor, water->height + water->wave_height / 2);
  }
  return point.z <= floor ? floor : point.z - cast(point, -kUp, point.z - floor);
}

double CameraCollision::clear_distance(const Vec3& from, const Vec3& to) const {
  const Vec3 direction = normalized(to - from);
  const double wanted = distance(from, to);
  const double limit = wanted + kMargin;
  const double clear = cast(from, direction, limit);
  if (clear >= limit) return wanted;
  const Vec3 aside = normalized(cross(direction, kUp), kLeft) * kMaxPostWidth;
  const bool post = cast(from + aside, direction, limit + kMaxPostWidth) > limit &&
                    cast(from - aside, direction, limit + kMaxPostWidth) > limit;
  return post && clear < wanted - kMargin - kMaxPostWidth ? wanted : std::max(0.0, clear - kMargin);
}

double CameraCollision::distance_to_wall(const Vec3& from, const Vec3& to) const {
  const auto hit = [&](const Vec3& end) {
    return cast_sphere_at_walls(scenery_, from, end, kWallProbeRadius);
  };
  const Vec3 direction = normalized(to - from);
  const std::optional<WallHit> wall = hit(to);
  if (!wall) return distance(from, to);
  // A wall also stops a probe that is aimed to one side of the hit.
  const Vec3 beyond = wall->center + direction * kMaxPostWidth;
  const Vec3 aside = normalized(cross(direction, kUp), kLeft) * (2 * kMaxPostWidth);
  return distance(from, hit(beyond + aside) || hit(beyond - aside) ? wall->center : to);
}

Vec3 CameraCollision::slide(Vec3 from, const Vec3& step) const {
  // One axis at a time, so that a wall stops only the part of the step that goes into it.
  for (const Vec3& axis : {kUp, kForward, kLeft}) {
    const double way = dot(step, axis);
    const Vec3 direction = axis * sign(way);
    const double room = cast(from, direction, std::abs(way) + kMargin) - kMargin;
    from = lifted(from + direction * std::clamp(room, 0.0, std::abs(way)));
    // A wall that the camera grazes may be nearer than one that it heads for.
    const double ahead = cast(from, axis, 2 * kMargin);
    const double behind = cast(from, -axis, 2 * kMargin);
    const double lack = std::max(0.0, kMargin - std::min(ahead, behind));
    from += axis * clamp_abs((ahead - behind) / 2, lack);
  }
  return from;
}

Vec3 CameraCollision::lifted(const Vec3& from) const {
  const double floor = floor_under(from);
  if (from.z >= floor + ChaseCamera::kClearance) return from;
  // In a low gap it keeps to the middle.
  const double headroom = cast({from.x, from.y, floor + 0.01}, kUp, 2 * ChaseCamera::kClearance);
  return {from.x, from.y, std::max(from.z, floor + headroom / 2)};
}

double CameraCollision::cast(const Vec3& from, const Vec3& direction, double limit) const {
  const Vec3 to = from + direction * limit;
  std::optional<double> share = cast_ray(scenery_, from, to);
  for (std::size_t i = 0; i < movers_.size(); ++i) {
    const Frame frame = level_->movers[i].pose_at(time_).frame();
    share = nearer_hit(share, cast_ray(movers_[i], frame.to_local(from), frame.to_local(to)));
  }
  return limit * share.value_or(1);
}

}  // namespace switchback::desktop
