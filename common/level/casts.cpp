#include "common/level/casts.h"

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kRayPiece = 16;    // m of a ray for each search of a tree
constexpr double kWallUp = 0.7;     // the most that a wall's normal points up or down
constexpr double kTouching = 1e-3;  // m
constexpr int kMaxAdvances = 32;

// Whether the point is in the triangle, as seen along its normal.
bool lies_over(const Triangle& triangle, const Vec3& point) {
  const Vec3 facing = triangle.area_normal();
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3& corner = triangle.corners[i];
    const Vec3 edge = triangle.corners[(i + 1) % 3] - corner;
    if (dot(cross(edge, point - corner), facing) < -1e-12 * length_squared(facing)) return false;
  }
  return true;
}

}  // namespace

Vec3 nearest_on(const Triangle& triangle, const Vec3& point) {
  if (lies_over(triangle, point)) {
    const Vec3 normal = normalized(triangle.area_normal());
    return point - normal * dot(point - triangle.corners[0], normal);
  }
  Vec3 nearest = triangle.corners[0];
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3& corner = triangle.corners[i];
    const Vec3 edge = triangle.corners[(i + 1) % 3] - corner;
    const Vec3 on_edge = corner + edge * saturate(dot(point - corner, edge) / length_squared(edge));
    if (length_squared(on_edge - point) < length_squared(nearest - point)) nearest = on_edge;
  }
  return nearest;
}

std::optional<double> cast_ray(const Triangle& triangle, const Vec3& from, const Vec3& to) {
  const Vec3 facing = triangle.area_normal();
  const double start = dot(from - triangle.corners[0], facing);
  const double end = dot(to - triangle.corners[0], facing);
  if (start * end > 0 || start == end) return std::nullopt;
  const double share = start / (start - end);
  return lies_over(triangle, mix(from, to, share)) ? std::optional(share) : std::nullopt;
}

std::optional<double> cast_ray(const TriangleTree& tree, const Vec3& from, const Vec3& to) {
  const int pieces = 1 + static_cast<int>(distance(from, to) / kRayPiece);
  std::optional<double> first;
  for (int i = 0; i < pieces; ++i) {
    const double end = (i + 1.0) / pieces;
    const Box piece = Box{}.with(mix(from, to, end - 1.0 / pieces)).with(mix(from, to, end));
    tree.for_each_in(piece, [&](const Triangle& triangle) {
      first = nearer_hit(first, cast_ray(triangle, from, to));
    });
    if (first && *first <= end) break;
  }
  return first;
}

// It walks the line in half cells, so it can miss a crest that it grazes for less.
std::optional<double> cast_ray(const TerrainIndex& terrain, const Vec3& from, const Vec3& to) {
  const HeightGrid& grid = terrain.grid();
  const auto is_under = [&](double share) {
    const Vec3 at = mix(from, to, share);
    return grid.covers(at.xy()) && at.z < terrain.height_at(at.xy());
  };
  const double stride = std::min({grid.cell.x / 2, grid.cell.y / 2, kRayPiece});
  const int steps = 1 + static_cast<int>(distance(from, to) / stride);
  for (int i = 1; i <= steps; ++i) {
    double under = static_cast<double>(i) / steps;
    if (!is_under(under)) continue;
    double over = under - 1.0 / steps;
    for (int halving = 0; halving < 16; ++halving) {
      const double middle = (over + under) / 2;
      (is_under(middle) ? under : over) = middle;
    }
    return under;
  }
  return std::nullopt;
}

std::optional<double> cast_ray(const Box& box, const Vec3& from, const Vec3& to) {
  double enter = 0;
  double leave = 1;
  for (double Vec3::* axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const double run = to.*axis - from.*axis;
    const double low = box.min.*axis - from.*axis;
    const double high = box.max.*axis - from.*axis;
    if (run == 0) {
      if (low > 0 || high < 0) return std::nullopt;
      continue;
    }
    enter = std::max(enter, std::min(low / run, high / run));
    leave = std::min(leave, std::max(low / run, high / run));
  }
  return enter <= leave ? std::optional(enter) : std::nullopt;
}

// The sphere can always advance by its distance from the nearest wall.
std::optional<WallHit> cast_sphere_at_walls(const TriangleTree& tree, const Vec3& from,
                                            const Vec3& to, double radius) {
  const Box bounds = Box{}.with(from).with(to).grown(radius);
  const Vec3 way = normalized(to - from, {});
  Vec3 center = from;
  for (int i = 0; i < kMaxAdvances; ++i) {
    double clearance = Box::kFar;
    Vec3 normal;
    tree.for_each_in(bounds, [&](const Triangle& triangle) {
      const Vec3 facing = normalized(triangle.area_normal());
      if (std::abs(facing.z) > kWallUp || dot(facing, way) >= 0) return;
      const double gap = distance(nearest_on(triangle, center), center) - radius;
      if (gap >= clearance) return;
      clearance = gap;
      normal = facing;
    });
    if (clearance < kTouching) return WallHit{center, normal};
    if (clearance > distance(center, to)) break;
    center += way * clearance;
  }
  return std::nullopt;
}

}  // namespace switchback
