#include "common/ai/atlas.h"

#include <algorithm>
#include <optional>

#include "common/ai/driving_line.h"
#include "common/ai/planar_geometry.h"
#include "common/level/solid_plants.h"

namespace switchback {
namespace {

constexpr double kShortestLoop = 200;  // m
constexpr double kWallSlope = 0.64;    // the cosine of 50°
constexpr double kCruisingLeeway = 1;  // m; traffic keeps to lanes

// The share of the span at which it meets a triangle. Solves
// from + share × span = a + u (b - a) + v (c - a) by Cramer's rule.
std::optional<double> crossing(const std::array<Vec3, 3>& corners, const Vec3& from,
                               const Vec3& span) {
  constexpr double kSeam = 1e-9;
  const auto& [a, b, c] = corners;
  const Vec3 normal = cross(b - a, c - a);
  const double facing = -dot(normal, span);
  if (std::abs(facing) < 1e-12) return std::nullopt;
  const Vec3 swept = cross(from - a, span);
  const double u = dot(c - a, swept) / facing;
  const double v = -dot(b - a, swept) / facing;
  const double share = dot(from - a, normal) / facing;
  if (u < -kSeam || v < -kSeam || u + v > 1 + kSeam || share < 0 || share > 1) return std::nullopt;
  return share;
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

// Traffic runs both ways, so each keeps to its right half.
Route there_and_back(const Route& route) {
  Route loop{.closed = true};
  const std::size_t last = route.points.size() - 1;
  for (std::size_t step = 0; step <= 2 * last + 1; ++step) {
    const std::size_t i = step <= last ? step : 2 * last + 1 - step;
    const Vec2 direction =
        unit(route.points[std::min(i + 1, last)] - route.points[i > 0 ? i - 1 : 0]);
    const double half = route.width_at(i) / 2;
    loop.points.push_back(route.points[i] +
                          left_of(direction) * (step <= last ? -half / 2 : half / 2));
    loop.widths.push_back(half);
    if (!route.heights.empty()) loop.heights.push_back(route.heights[i]);
  }
  return loop;
}

}  // namespace

Atlas::Atlas(const Level& level)
    : with_plants_(level.vegetation ? std::make_shared<const Mesh>(scenery_with_plants(level))
                                    : nullptr),
      walls_(with_plants_ ? *with_plants_ : level.scenery, -kWallSlope, kWallSlope),
      floors_(level.scenery, kWallSlope) {
  for (const Mover& mover : level.movers) {
    mover_walls_.emplace_back(&mover, TriangleTree(mover.mesh, -kWallSlope, kWallSlope));
  }
  if (level.routes.empty()) return;
  const Route* course = level.course ? level.find_route(level.course->route) : nullptr;
  if (course == nullptr) course = &level.routes.front();
  race_line_ = std::make_shared<const DrivingLine>(*course);
  const Route* cruise = best_for_cruising(level);
  if (cruise == nullptr) return;
  cruise_line_ = std::make_shared<const DrivingLine>(
      cruise->closed ? *cruise : there_and_back(*cruise), kCruisingLeeway);
}

GroundInfo Atlas::ground_under(const Level& level, const Vec3& point) const {
  double height = level.terrain.height_at(point.xy());
  std::uint8_t surface = level.terrain.surface_at(point.xy());
  const Vec3 bottom{point.x, point.y, std::min(height, point.z) - 0.01};
  floors_.for_each_in({bottom, point}, [&](const Triangle& floor) {
    const std::optional<double> share = crossing(floor.corners, point, bottom - point);
    if (!share || mix(point.z, bottom.z, *share) < height - 1e-6) return;
    height = mix(point.z, bottom.z, *share);
    surface = floor.surface;
  });
  const Surface& ground = level.surfaces[surface];
  return {height, ground.friction * (level.gravity / kGravity), ground.rolling_resistance};
}

bool Atlas::wall_between(const Vec3& from, const Vec3& to, double time) const {
  bool found = false;
  for_each_wall(Box{from, from}.with(to), time, [&](const std::array<Vec3, 3>& corners) {
    found = found || crossing(corners, from, to - from);
  });
  return found;
}

}  // namespace switchback
