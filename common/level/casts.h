// Rays and spheres against triangles and terrain.
#pragma once

#include <optional>

#include "common/level/terrain_index.h"
#include "common/level/triangle_tree.h"

namespace switchback {

Vec3 nearest_on(const Triangle& triangle, const Vec3& point);

// Each of these returns the share of the way from `from` to `to` at which the line first meets the
// thing, from either side.
std::optional<double> cast_ray(const Triangle& triangle, const Vec3& from, const Vec3& to);
std::optional<double> cast_ray(const TriangleTree& tree, const Vec3& from, const Vec3& to);
std::optional<double> cast_ray(const TerrainIndex& terrain, const Vec3& from, const Vec3& to);
// A line that starts inside meets it at once.
std::optional<double> cast_ray(const Box& box, const Vec3& from, const Vec3& to);

// The smaller, where nothing is the largest.
inline std::optional<double> nearer_hit(std::optional<double> a, std::optional<double> b) {
  return !a || (b && *b < *a) ? b : a;
}

struct WallHit {
  Vec3 center;  // of the sphere as it touches
  Vec3 normal;  // out of the wall
};
// Against the triangles that are too steep to drive on, and that the sphere moves toward.
std::optional<WallHit> cast_sphere_at_walls(const TriangleTree& tree, const Vec3& from,
                                            const Vec3& to, double radius);

}  // namespace switchback
