#include "server/modes/salvage/round_debug_draw.h"

#include <algorithm>

#include "common/ai/planar_geometry.h"
#include "server/modes/driver_debug_draw.h"

namespace switchback {
namespace {

constexpr double kSketchRange = 300;    // m
constexpr std::size_t kPostsEach = 12;  // the best
constexpr int kArcPoints = 20;

AiDebugLine cone_of(const World& world, const VehicleState& patrol, double range,
                    double half_angle) {
  const Frame frame{patrol.body.position,
                    basis_of(from_roll_pitch_yaw(0, 0, heading(patrol.body.orientation)))};
  AiDebugLine line{AiDebugLineKind::kSight, patrol.id, {{}}};
  for (int i = 0; i <= kArcPoints; ++i) {
    const Vec2 out = turned({range, 0}, half_angle * (2.0 * i / kArcPoints - 1));
    const std::optional<double> ground =
        world.ground_height(frame.to_world({out.x, out.y, 0}).xy());
    line.points.push_back(sketch_point({out.x, out.y, ground ? *ground + 1 - frame.origin.z : 0}));
  }
  line.points.emplace_back();
  return line;
}

}  // namespace

void sketch_round(const World& world, const SalvageRound& round, const Vec3& eye,
                  AiDebugDraw& sketch) {
  const auto shown = [&](VehicleId id) {
    const VehicleState* vehicle = world.find(id);
    const bool is_near = vehicle != nullptr && distance(vehicle->body.position, eye) < kSketchRange;
    return is_near && !vehicle->is_wrecked() ? vehicle : nullptr;
  };
  for (const Patrol& patrol : round.squad().patrols()) {
    const VehicleState* vehicle = shown(patrol.vehicle());
    if (vehicle == nullptr) continue;
    const Sight sight = patrol.sight(round.squad().squad_state());
    for (const double range : {sight.range, sight.grass_range})
      sketch.lines.push_back(cone_of(world, *vehicle, range, sight.half_angle));
  }
  round.team().for_each([&](VehicleId id, const Teammate& mate) {
    const std::span<const RatedPost> posts = mate.posts();
    for (std::size_t i = 0; shown(id) != nullptr && i < std::min(posts.size(), kPostsEach); ++i)
      sketch.posts.push_back(
          {sketch_point(posts[i].post.at), static_cast<float>(posts[i].rating), i == 0});
  });
}

}  // namespace switchback
