// Convex hulls of a few points, for collision shapes.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "common/core/vec.h"

namespace switchback::gltf {

using Facet = std::array<Vec3, 3>;

struct ConvexHull {
  std::vector<Vec3> points;
  double volume = 0;
};

// At most `most` of the points, each chosen as the farthest outside the hull of those
// before. Points that are flat, in line or all one are first thickened.
ConvexHull reduced_hull(std::vector<Vec3> points, std::size_t most);

// Cuts a shape across x into at most `most_hulls` pieces, where that saves the most empty space.
std::vector<ConvexHull> sliced_hulls(std::span<const Facet> facets, std::size_t most_hulls,
                                     std::size_t most_points);

// What lies of a convex polygon where its product with `normal` is at most `limit`.
std::vector<Vec3> clipped(std::span<const Vec3> polygon, const Vec3& normal, double limit);

}  // namespace switchback::gltf
