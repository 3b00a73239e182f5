#include "server/modes/salvage/crew/follow_posts.h"

#include "common/ai/planar_geometry.h"

namespace switchback {
namespace {

constexpr double kRingSpacing = 8;  // m

}  // namespace

bool passes_line_checks(NavMesh& mesh, const Vec3& player, Vec2 forward, Vec2 place) {
  const auto on_ground = [&](Vec2 at) { return mesh.grounded({at.x, at.y, player.z}); };
  const Vec2 projection = place + forward * kForwardProjection;
  return mesh.is_clear(player, place) && mesh.is_clear(on_ground(place), projection) &&
         mesh.is_clear(on_ground(projection), player.xy());
}

std::vector<Post> follow_posts_around(NavMesh& mesh, const Vec3& player, Vec2 forward,
                                      double radius) {
  std::vector<Post> posts;
  for (const int ring : {0, 1, 2}) {
    for (const double bearing_deg : {100, 125, 150, 180, 210, 235, 260}) {
      const Vec2 at =
          player.xy() + turned(forward, radians(bearing_deg)) * (radius + ring * kRingSpacing);
      if (!passes_line_checks(mesh, player, forward, at)) continue;
      posts.push_back({mesh.grounded({at.x, at.y, player.z}), PostKind::kFollow,
                       mesh.geometry().level.grass_depth_at(at) > 0});
    }
  }
  return posts;
}

}  // namespace switchback
