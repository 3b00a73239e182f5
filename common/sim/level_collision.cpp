#include "common/sim/level_collision.h"

#include <algorithm>
#include <utility>

#include "common/core/trig.h"
#include "common/level/casts.h"
#include "common/level/route_floor.h"
#include "common/world/command.h"

namespace switchback {
namespace {

// In meters.
constexpr double kMinHeadroom = 1;
constexpr double kFloorTolerance = 0.01;  // for a height that is meant to be the floor's own
constexpr double kRouteStride = 2;        // in which a route's floor rises by at most the headroom
constexpr int kMaxStrides = 2048;
constexpr double kRouteVerge = 2;
constexpr double kBranchLookBack = 15;  // along the heading, to tell apart the roads of a crossing

struct Floor {
  double height = 0;
  double ceiling = Box::kFar;
};

// From the lowest up.
std::vector<Floor> floors_at(const LevelCollision& level, Vec2 at) {
  // Off the edges that triangles share, so that each face counts once.
  const Vec2 beside = at + Vec2{1.23e-7, 0.71e-7};
  std::vector<std::pair<double, bool>> faces;
  level.scenery().for_each_at(beside,
                              [&](double height, bool up) { faces.emplace_back(height, up); });
  for (const PlacedMover& mover : level.movers()) {
    const Frame& frame = mover.motion.frame;
    mover.tree.for_each_at(
        frame.to_local({beside.x, beside.y, 0}).xy(),
        [&](double height, bool up) { faces.emplace_back(height + frame.origin.z, up); });
  }
  std::ranges::sort(faces);

  std::vector<Floor> floors{{level.data().terrain.height_at(at)}};
  int solids = 0;  // around the line, at this height
  for (const auto& [height, up] : faces) {
    if (solids == 0 && height >= floors.back().height + kMinHeadroom) {
      floors.back().ceiling = height;
      floors.push_back({height});
    }
    floors.back().height = std::max(floors.back().height, height);
    solids = std::max(0, solids + (up ? -1 : 1));
  }
  return floors;
}

// Follows the route to a point, from the nearest place that has fewer floors.
double floor_on_route(const LevelCollision& level, const RailLine& line, double along) {
  const auto place = [&](int strides) { return line.at(along + strides * kRouteStride).at; };
  std::vector<Floor> fewest = floors_at(level, place(0));
  int start = 0;
  for (int away = 2; away <= kMaxStrides && fewest.size() > 1; away *= 2) {
    for (const int strides : {-away, away}) {
      std::vector<Floor> floors = floors_at(level, place(strides));
      if (floors.size() >= fewest.size()) continue;
      fewest = std::move(floors);
      start = strides;
    }
  }
  double height = fewest.back().height;
  for (int i = start; i != 0;) {
    i += i < 0 ? 1 : -1;
    height = find_floor(level, Position{place(i), height + 0.9 * kMinHeadroom}).value_or(height);
  }
  return height;
}

}  // namespace

Vec3 PlatformMotion::next_velocity_at(const Vec3& point, const Vec3& rider, double dt) const {
  const Vec3 arm = rotate(from_rotation_vector(spin * dt), rider - frame.origin);
  return next_velocity + cross(spin, arm + (point - rider));
}

LevelCollision::LevelCollision(std::shared_ptr<const CompiledLevel> compiled)
    : compiled_(std::move(compiled)) {
  for (const TriangleTree& tree : compiled_->movers) movers_.push_back({tree});
}

void LevelCollision::set_time(Tick tick, double dt) {
  const double time = time_ = static_cast<double>(tick) * dt;
  for (std::size_t i = 0; i < movers_.size(); ++i) {
    const Mover& mover = data().movers[i];
    PlacedMover& placed = movers_[i];
    if (placed.tree.empty()) continue;
    placed.motion = {mover.pose_at(time).frame(), mover.velocity_at(time),
                     mover.velocity_at(time + dt), kUp * mover.spin};
    placed.bounds = world_bounds(placed.motion.frame, placed.tree.bounds())
                        .with(world_bounds(mover.pose_at(time + dt).frame(), placed.tree.bounds()));
  }
}

std::optional<double> LevelCollision::ground_height(Vec2 at) const {
  if (!data().terrain.covers(at)) return std::nullopt;
  double top = data().terrain.height_at(at);
  top = std::max(top, scenery().top_at(at).value_or(top));
  for (const PlacedMover& mover : movers_) {
    const Frame& frame = mover.motion.frame;
    const std::optional<double> deck = mover.tree.top_at(frame.to_local({at.x, at.y, 0}).xy());
    if (deck) top = std::max(top, *deck + frame.origin.z);
  }
  return top;
}

std::optional<double> LevelCollision::cast(const Vec3& from, const Vec3& to) const {
  std::optional<double> first =
      nearer_hit(cast_ray(terrain(), from, to), cast_ray(scenery(), from, to));
  for (const PlacedMover& mover : movers_) {
    const Frame& frame = mover.motion.frame;
    first = nearer_hit(first, cast_ray(mover.tree, frame.to_local(from), frame.to_local(to)));
  }
  return first;
}

bool LevelCollision::is_outside(const Vec3& position, double radius) const {
  const HeightGrid& grid = data().terrain;
  return !grid.covers(position.xy()) || position.z > 2 * kMaxLevelHeight ||
         position.z < terrain().height_at(position.xy()) - radius;
}

std::optional<double> find_floor(const LevelCollision& level, const Position& at) {
  const std::optional<double> top = level.ground_height(at);
  if (!top || !at.z || *top <= *at.z) return top;
  const std::vector<Floor> floors = floors_at(level, at);
  return std::ranges::find_if(
             floors, [&](const Floor& floor) { return floor.ceiling > *at.z + kFloorTolerance; })
      ->height;
}

std::optional<double> find_floor(const LevelCollision& level, const Placement& placement) {
  Position at = placement.at;
  if (at.z || floors_at(level, at).size() == 1) return find_floor(level, at);
  const trig::SinCos turn = trig::sin_cos(placement.heading);
  const Vec2 behind = at - Vec2{turn.cos, turn.sin} * kBranchLookBack;
  double min_error = Box::kFar;
  for (std::size_t route = 0; route < level.data().routes.size(); ++route) {
    const RailLine* line = level.compiled()->rail(route, false);
    if (line == nullptr) continue;
    const double reach = level.data().routes[route].width / 2 + kRouteVerge;
    const RailPoint before = line->nearest(behind);
    RailPoint here = line->at(before.along + dot(at - before.at, before.tangent));
    if (length(here.at - at) > reach) here = line->nearest(at);
    const double error = length(here.at - at) + length(before.at - behind);
    if (length(here.at - at) > reach || error >= min_error) continue;
    min_error = error;
    at.z = on_floor(at, line->height_at(here)).z;
    if (!at.z) at.z = floor_on_route(level, *line, here.along) + 0.9 * kMinHeadroom;
  }
  return find_floor(level, at);
}

}  // namespace switchback
