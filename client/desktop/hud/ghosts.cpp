#include "client/desktop/hud/ghosts.h"

#include <algorithm>

namespace switchback::desktop {
namespace {

constexpr double kSeeThroughGap = 2;  // m between two vehicles, or from one to the eye

// Whether it would hide the followed vehicle or fill the picture, as it passes through.
bool is_in_the_way(const HudFrame& frame, const PosedVehicle& other) {
  const PosedVehicle* followed = frame.followed();
  if (followed == nullptr || &other == followed || other.state.can_touch(followed->state))
    return false;
  const Vec3& at = other.state.body.position;
  const Vec3& eye = frame.view.eye.origin;
  const Vec3 sight = followed->state.body.position - eye;
  const double share = saturate(dot(at - eye, sight) / std::max(length_squared(sight), 1e-6));
  return distance(at, eye + sight * share) <
         frame.world.spec(other.state.model).radius + kSeeThroughGap;
}

}  // namespace

Pose ghost_pose(const hud::Ghost& ghost, double time, double tick_seconds) {
  const std::vector<Vec3>& points = ghost.positions;
  const std::size_t last = points.size() - 1;
  const double along =
      std::clamp((time - static_cast<double>(ghost.start) * tick_seconds) / ghost.interval, 0.0,
                 static_cast<double>(last));
  const auto index = static_cast<std::size_t>(along);
  const std::size_t next = std::min(index + 1, last);
  const double share = along - static_cast<double>(index);
  // A Catmull-Rom spline, whose slope at each point is that from one neighbor to the other.
  const auto slope = [&](std::size_t i) {
    const std::size_t before = i - std::min<std::size_t>(i, 1);
    const std::size_t after = std::min(i + 1, last);
    return (points[after] - points[before]) / std::max(static_cast<double>(after - before), 1.0);
  };
  const Vec3 chord = points[next] - points[index];
  const Vec3 bend = (slope(index) - chord) * (1 - share) - (slope(next) - chord) * share;
  const auto orientation = [&](std::size_t i) {
    const Vec3 angles = i < ghost.angles.size() ? ghost.angles[i] * radians(1) : Vec3{};
    return from_roll_pitch_yaw(angles.x, angles.y, angles.z);
  };
  return {points[index] + (chord + bend * (1 - share)) * share,
          slerp(orientation(index), orientation(next), share)};
}

void add_see_through_vehicles(const HudFrame& frame, Scene& scene) {
  for (const PosedVehicle& other : frame.visuals.vehicles()) {
    if (!is_in_the_way(frame, other)) continue;
    std::erase_if(scene.solids,
                  [&](const MeshInstance& part) { return part.vehicle == other.state.id; });
    // On the same spot, it would only repaint the followed one.
    if (distance(other.state.body.position, frame.followed()->state.body.position) < 1) continue;
    frame.visuals.add_likeness(frame.world, other, other.pose(), other.paint, scene);
  }
  for (const hud::Ghost& ghost : frame.values.ghosts()) {
    const PosedVehicle* like =
        ghost.like != kNoVehicle ? frame.visuals.find(ghost.like) : frame.followed();
    if (like == nullptr) continue;
    const Pose pose = ghost_pose(ghost, scene.time, frame.world.tick_seconds());
    frame.visuals.add_likeness(frame.world, *like, pose, widget_color(ghost.color), scene);
  }
}

}  // namespace switchback::desktop
