#include "common/content/gltf/convex_hull.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "common/core/assert.h"
#include "common/core/box.h"
#include "common/sim/collision/hull/hull_faces.h"

namespace switchback::gltf {
namespace {

constexpr double kMinThickness = 0.06;  // m
constexpr double kTolerance = 0.002;    // m outside a hull at which a point adds nothing
constexpr int kSlices = 24;
constexpr double kMinCutSaving = 0.015;  // of the shape's volume, saved

void thicken(std::vector<Vec3>& points, const Vec3& across) {
  const Vec3 half = across * (0.51 * kMinThickness);
  const std::size_t count = points.size();
  for (std::size_t i = 0; i < count; ++i) {
    points.push_back(points[i] + half);
    points[i] -= half;
  }
}

// Four of the points that span a volume, once thickened, with the last above the first three. A
// hull's points start in this order, on which the exact bits of its contacts depend.
std::vector<Vec3> find_simplex(std::vector<Vec3>& points) {
  std::vector<Vec3> simplex{std::ranges::min(points, {}, &Vec3::x)};
  std::vector<Vec3> spanned;  // unit vectors, square to each other
  const auto beyond = [&](Vec3 offset) {
    for (const Vec3& axis : spanned) offset -= axis * dot(offset, axis);
    return offset;
  };
  const auto reach = [&](const Vec3& point) { return length(beyond(point - simplex[0])); };
  while (simplex.size() < 4) {
    const Vec3 farthest = std::ranges::max(points, {}, reach);
    if (reach(farthest) >= kMinThickness / 2) {
      spanned.push_back(normalized(beyond(farthest - simplex[0])));
      simplex.push_back(farthest);
      continue;
    }
    const Vec3 across = normalized(
        std::ranges::max({beyond(kUp), beyond(kLeft), beyond(kForward)}, {}, length_squared));
    thicken(points, across);
    simplex = {std::ranges::min(points, {}, &Vec3::x)};
    spanned.clear();
  }
  if (dot(cross(simplex[1] - simplex[0], simplex[2] - simplex[0]), simplex[3] - simplex[0]) < 0) {
    std::swap(simplex[1], simplex[2]);
  }
  return simplex;
}

// The hull of some points, as its vertices and the planes of its faces.
struct Polyhedron : ConvexHull {
  std::vector<std::pair<Vec3, double>> planes;
  std::optional<Vec3> thin_axis;  // a normal along which it is too thin, if there is one

  explicit Polyhedron(const std::vector<Vec3>& cloud) {
    std::set<std::size_t> vertices;
    for (const std::vector<std::size_t>& face : convex_hull_faces(cloud)) {
      vertices.insert(face.begin(), face.end());
      const Vec3& first = cloud[face[0]];
      Vec3 twice_area;
      for (std::size_t i = 2; i < face.size(); ++i) {
        twice_area += cross(cloud[face[i - 1]] - first, cloud[face[i]] - first);
      }
      volume += dot(twice_area, first - cloud[0]) / 6;
      // A face is not quite flat, so its plane goes through the outermost point.
      const Vec3 normal = normalized(twice_area);
      const auto along = [&](const Vec3& point) { return dot(normal, point); };
      const auto [inner, outer] = std::ranges::minmax(cloud, {}, along);
      planes.emplace_back(normal, along(outer));
      if (along(outer) - along(inner) < 0.8 * kMinThickness) thin_axis = normal;
    }
    for (const std::size_t vertex : vertices) points.push_back(cloud[vertex]);
  }

  // Positive outside.
  double height_of(const Vec3& point) const {
    double height = -Box::kFar;
    for (const auto& [normal, offset] : planes)
      height = std::max(height, dot(normal, point) - offset);
    return height;
  }
};

std::vector<ConvexHull> hulls_of_slices(std::span<const TrianglePoints> facets,
                                        std::size_t max_points) {
  Box bounds;
  for (const TrianglePoints& facet : facets)
    bounds = bounds.with(facet[0]).with(facet[1]).with(facet[2]);
  const double step = std::max((bounds.max.x - bounds.min.x) / kSlices, 2 * kMinThickness);
  const int count =
      std::max(static_cast<int>(std::lround((bounds.max.x - bounds.min.x) / step)), 1);
  const double width = std::max((bounds.max.x - bounds.min.x) / count, kMinThickness);
  const auto slice_at = [&](double x) {
    return std::min(static_cast<int>((x - bounds.min.x) / width), count - 1);
  };
  std::vector<ConvexHull> hulls;
  for (int i = 0; i < count; ++i) {
    const double from = bounds.min.x + i * width;
    std::vector<Vec3> slice;
    for (const TrianglePoints& facet : facets) {
      const auto [rear, front] = std::minmax({facet[0].x, facet[1].x, facet[2].x});
      if (i < slice_at(rear) || i > slice_at(front)) continue;
      const std::vector<Vec3> piece =
          clipped(clipped(facet, kForward, from + width + 1e-9), -kForward, 1e-9 - from);
      slice.insert(slice.end(), piece.begin(), piece.end());
    }
    if (!slice.empty()) hulls.push_back(simplified_hull(std::move(slice), max_points));
  }
  return hulls;
}

Polyhedron grow(std::vector<Vec3> points, std::size_t max_points) {
  Polyhedron grown(find_simplex(points));
  // A point can end inside later ones, which frees its place.
  for (std::size_t added = 0; added < 4 * max_points && grown.points.size() < max_points; ++added) {
    std::vector<Vec3> vertices = grown.points;
    Vec3& farthest = vertices.emplace_back();
    double max_height = 0;
    std::erase_if(points, [&](const Vec3& point) {
      const double height = grown.height_of(point);
      if (height > max_height) farthest = point;
      max_height = std::max(max_height, height);
      return height <= kTolerance;
    });
    if (points.empty()) break;
    grown = Polyhedron(vertices);
  }
  return grown;
}

}  // namespace

ConvexHull simplified_hull(std::vector<Vec3> points, std::size_t max_points) {
  SB_ASSERT(!points.empty() && max_points >= 4);
  Polyhedron grown = grow(std::move(points), max_points);
  for (int axis = 0; axis < 3 && grown.thin_axis; ++axis) {
    points = grown.points;
    thicken(points, *grown.thin_axis);
    grown = grow(points, max_points);
  }
  return {grown.points, grown.volume};
}

std::vector<ConvexHull> sliced_hulls(std::span<const TrianglePoints> facets, std::size_t max_hulls,
                                     std::size_t max_points) {
  // Pieces keep more points while they merge, so that what each merge drops does not add up.
  const std::size_t working_points = 3 * max_points;
  std::vector<ConvexHull> hulls = hulls_of_slices(facets, working_points);
  double volume = 0;
  for (const ConvexHull& hull : hulls) volume += hull.volume;
  const auto merged = [&](std::size_t first) {
    std::vector<Vec3> points = hulls[first].points;
    points.insert(points.end(), hulls[first + 1].points.begin(), hulls[first + 1].points.end());
    return simplified_hull(std::move(points), working_points);
  };
  std::vector<ConvexHull> pairs;
  for (std::size_t i = 0; i + 1 < hulls.size(); ++i) pairs.push_back(merged(i));
  while (!pairs.empty()) {
    const auto waste = [&](std::size_t i) {
      return pairs[i].volume - hulls[i].volume - hulls[i + 1].volume;
    };
    std::size_t best = 0;
    for (std::size_t i = 1; i < pairs.size(); ++i) best = waste(i) < waste(best) ? i : best;
    if (hulls.size() <= max_hulls && waste(best) > kMinCutSaving * volume) break;
    hulls[best + 1] = pairs[best];
    hulls.erase(hulls.begin() + static_cast<std::ptrdiff_t>(best));
    pairs.erase(pairs.begin() + static_cast<std::ptrdiff_t>(best));
    if (best > 0) pairs[best - 1] = merged(best - 1);
    if (best < pairs.size()) pairs[best] = merged(best);
  }
  for (ConvexHull& hull : hulls) hull = simplified_hull(hull.points, max_points);
  return hulls;
}

std::vector<Vec3> clipped(std::span<const Vec3> polygon, const Vec3& normal, double limit) {
  std::vector<Vec3> kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3& from = polygon[i];
    const Vec3& to = polygon[(i + 1) % polygon.size()];
    const double from_over = dot(from, normal) - limit;
    const double to_over = dot(to, normal) - limit;
    if (from_over <= 0) kept.push_back(from);
    if (from_over * to_over < 0) kept.push_back(mix(from, to, from_over / (from_over - to_over)));
  }
  return kept;
}

}  // namespace switchback::gltf
