#include "common/ai/atlas.h"

#include <algorithm>

#include "common/ai/driving_line.h"

namespace switchback {
namespace {

constexpr double kShortestLoop = 200;  // m
constexpr double kWallSlope = 0.64;    // the cosine of 50°

Mesh walls_of(const Mesh& mesh) {
  Mesh walls;
  for (const MeshTriangle& triangle : mesh.triangles) {
    const auto corner = [&](std::size_t i) { return mesh.vertices[triangle.corners[i]]; };
    const Vec3 normal = normalized(cross(corner(1) - corner(0), corner(2) - corner(0)));
    if (std::abs(normal.z) < kWallSlope) walls.triangles.push_back(triangle);
  }
  if (!walls.triangles.empty()) walls.vertices = mesh.vertices;
  return walls;
}

// Solves from + share × span = a + u (b - a) + v (c - a) by Cramer's rule.
std::optional<double> crossing(const Triangle& triangle, const Vec3& from, const Vec3& span) {
  const auto& [a, b, c] = triangle.corners;
  const Vec3 normal = cross(b - a, c - a);
  const double facing = -dot(normal, span);
  if (std::abs(facing) < 1e-12) return std::nullopt;
  const Vec3 swept = cross(from - a, span);
  const double u = dot(c - a, swept) / facing;
  const double v = -dot(b - a, swept) / facing;
  const double share = dot(from - a, normal) / facing;
  if (u < 0 || v < 0 || u + v > 1 || share < 0 || share > 1) return std::nullopt;
  return share;
}

void find_nearer(const TriangleTree& walls, const Vec3& from, const Vec3& to,
                 std::optional<double>& nearest) {
  walls.for_each_in(Box{from, from}.with(to), [&](const Triangle& triangle) {
    const std::optional<double> share = crossing(triangle, from, to - from);
    if (share && (!nearest || *share < *nearest)) nearest = share;
  });
}

double loop_length(const Route& route) {
  double total = 0;
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    total += length(route.points[i] - route.points[i - 1]);
  }
  return route.closed ? total + length(route.points.front() - route.points.back()) : 2 * total;
}

const Route* best_for_cruising(const Level& level) {
  const Route* best = nullptr;
  double best_score = 0;
  for (const Route& route : level.routes) {
    const double loop = loop_length(route);
    const double score = route.closed ? 4 * loop : loop;
    if (loop < kShortestLoop || score <= best_score) continue;
    best = &route;
    best_score = score;
  }
  return best;
}

Route there_and_back(Route route) {
  for (std::size_t i = route.points.size() - 2; i > 0; --i) {
    route.points.push_back(route.points[i]);
    if (!route.widths.empty()) route.widths.push_back(route.widths[i]);
  }
  route.closed = true;
  return route;
}

}  // namespace

Atlas::Atlas(const Level& level) : walls_(walls_of(level.scenery)) {
  for (const Mover& mover : level.movers) {
    movers_.push_back({{{}, mover.origin, mover.travel, mover.period, mover.spin},
                       TriangleTree(walls_of(mover.mesh))});
  }
  if (level.routes.empty()) return;
  const Route* raced = level.race ? level.find_route(level.race->route) : nullptr;
  if (raced == nullptr) raced = &level.routes.front();
  race_line_ = std::make_shared<const DrivingLine>(*raced);
  const Route* cruised = best_for_cruising(level);
  if (cruised == nullptr) return;
  if (!cruised->closed) {
    cruise_line_ = std::make_shared<const DrivingLine>(there_and_back(*cruised));
  } else {
    cruise_line_ = cruised == raced ? race_line_ : std::make_shared<const DrivingLine>(*cruised);
  }
}

std::optional<double> Atlas::wall_between(const Vec3& from, const Vec3& to, double time) const {
  std::optional<double> nearest;
  find_nearer(walls_, from, to, nearest);
  for (const auto& [motion, walls] : movers_) {
    const Frame frame = motion.pose_at(time).frame();
    find_nearer(walls, frame.to_local(from), frame.to_local(to), nearest);
  }
  return nearest;
}

}  // namespace switchback
