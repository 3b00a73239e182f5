// Convex hulls of a few points, for collision shapes.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "common/core/vec.h"

namespace switchback::gltf {

using TrianglePoints = std::array<Vec3, 3>;

struct ConvexHull {
  std::vector<Vec3> points;
  double volume = 0;
};

// At most `max_points` of the points, each chosen as the farthest outside the hull of those
// before. Points that are flat, in line or all one are first thickened.
ConvexHull simplified_hull(std::vector<Vec3> points, std::size_t max_points);

// Cuts a shape across x into at most `max_hulls` pieces, where that saves the most empty space.
std::vector<ConvexHull> sliced_hulls(std::span<const TrianglePoints> facets, std::size_t max_hulls,
                                     std::size_t max_points);

// The part of a convex polygon whose dot product with `normal` is at most `limit`.
std::vector<Vec3> clipped(std::span<const Vec3> polygon, const Vec3& normal, double limit);

}  // namespace switchback::gltf
