#include "client/desktop/tools/physics/ai_figure.h"

#include <fmt/core.h>

namespace switchback::desktop::physics {
namespace {

void add_line(AiDebugLineKind kind, std::span<const Vec3> points, Figure& figure) {
  switch (kind) {
    case AiDebugLineKind::kPath:
      figure.add_polyline(Layer::kPaths, points);
      break;
    case AiDebugLineKind::kAim:
      figure.add_polyline(Layer::kPaths, points, Emphasis::kFaint);
      figure.dots.push_back({Layer::kPaths, points.back()});
      break;
    case AiDebugLineKind::kProbe:
      figure.add_polyline(Layer::kProbes, points);
      break;
    case AiDebugLineKind::kProbeHit:
      figure.add_polyline(Layer::kProbes, points, Emphasis::kAlarm);
      figure.dots.push_back({Layer::kProbes, points.back(), Emphasis::kAlarm});
      break;
    case AiDebugLineKind::kSight:
      figure.add_polyline(Layer::kSight, points);
      break;
    case AiDebugLineKind::kTurningCircle:
      const double radius = distance(points[0], points[1]);
      figure.add_ellipse(Layer::kTurningCircles, points[0], kForward * radius, kLeft * radius);
      break;
  }
}

}  // namespace

void add_ai_drawing(const AiDebugDraw& drawing, const PoseOf& pose_of, Figure& figure) {
  for (const AiDebugLine& line : drawing.lines) {
    const std::optional<Pose> pose = line.vehicle == kNoVehicle ? Pose{} : pose_of(line.vehicle);
    if (!pose || line.points.size() < 2) continue;
    const Frame level{pose->position,
                      basis_of(from_roll_pitch_yaw(0, 0, heading(pose->orientation)))};
    std::vector<Vec3> points;
    points.reserve(line.points.size());
    for (const auto& [x, y, z] : line.points) points.push_back(level.to_world({x, y, z}));
    add_line(line.kind, points, figure);
  }
  // A post is as tall as its rating, and one that is chosen has a ring.
  for (const AiDebugPost& post : drawing.posts) {
    const Vec3 foot{post.at[0], post.at[1], post.at[2]};
    const Vec3 top = foot + kUp * (2.0 * post.rating);
    figure.lines.push_back({Layer::kPosts, foot, top});
    figure.dots.push_back(
        {Layer::kPosts, top, Emphasis::kPlain, fmt::format("{:.2f}", post.rating)});
    if (post.chosen) figure.add_ellipse(Layer::kPosts, foot, kForward * 2, kLeft * 2);
  }
}

}  // namespace switchback::desktop::physics
