#include "common/content/gltf/convex_hull.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "common/core/box.h"

namespace switchback::gltf {
namespace {

constexpr double kLeastThickness = 0.06;  // m
constexpr double kTolerance = 0.002;      // m outside a hull at which a point adds nothing
constexpr int kSlices = 24;
constexpr double kWorthACut = 0.015;  // of the shape's volume, saved

struct Face {
  std::array<std::size_t, 3> corners{};
  Vec3 normal;
  double offset = 0;

  double height_of(const Vec3& point) const { return dot(normal, point) - offset; }
};

void thicken(std::vector<Vec3>& points, const Vec3& across) {
  const Vec3 half = across * (0.51 * kLeastThickness);
  const std::size_t count = points.size();
  for (std::size_t i = 0; i < count; ++i) {
    points.push_back(points[i] + half);
    points[i] -= half;
  }
}

// Four of the points that span a volume, the last of them above the first three.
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
    if (reach(farthest) >= kLeastThickness / 2) {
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

class GrowingHull {
 public:
  explicit GrowingHull(std::vector<Vec3> simplex) : points_(std::move(simplex)) {
    add_face(0, 2, 1);
    add_face(0, 1, 3);
    add_face(1, 2, 3);
    add_face(2, 0, 3);
  }

  // Positive outside.
  double height_of(const Vec3& point) const {
    double height = -Box::kFar;
    for (const Face& face : faces_) height = std::max(height, face.height_of(point));
    return height;
  }

  // The faces that the point sees give way to a cone from it to their rim.
  void add(const Vec3& point) {
    std::set<std::pair<std::size_t, std::size_t>> edges;
    std::erase_if(faces_, [&](const Face& face) {
      if (face.height_of(point) < -1e-9) return false;
      for (std::size_t i = 0; i < 3; ++i) edges.emplace(face.corners[i], face.corners[(i + 1) % 3]);
      return true;
    });
    points_.push_back(point);
    for (const auto& [from, to] : edges) {
      if (!edges.contains({to, from})) add_face(from, to, points_.size() - 1);
    }
  }

  // The normal of a face from which the hull is too thin, if it has one.
  std::optional<Vec3> thin_way() const {
    for (const Face& face : faces_) {
      const auto is_near = [&](const Vec3& point) {
        return -face.height_of(point) < 0.8 * kLeastThickness;
      };
      if (std::ranges::all_of(points_, is_near)) return face.normal;
    }
    return std::nullopt;
  }

  ConvexHull finished() const {
    ConvexHull hull;
    std::set<std::size_t> used;
    for (const auto& [corners, normal, offset] : faces_) {
      used.insert(corners.begin(), corners.end());
      const auto from_first = [&](std::size_t corner) { return points_[corner] - points_[0]; };
      hull.volume +=
          dot(from_first(corners[0]), cross(from_first(corners[1]), from_first(corners[2]))) / 6;
    }
    for (const std::size_t corner : used) hull.points.push_back(points_[corner]);
    return hull;
  }

 private:
  void add_face(std::size_t a, std::size_t b, std::size_t c) {
    const Vec3 normal = normalized(cross(points_[b] - points_[a], points_[c] - points_[a]));
    faces_.push_back({{a, b, c}, normal, dot(normal, points_[a])});
  }

  std::vector<Vec3> points_;
  std::vector<Face> faces_;
};

std::vector<ConvexHull> hulls_of_slices(std::span<const Facet> facets, std::size_t most_points) {
  Box bounds;
  for (const Facet& facet : facets) bounds = bounds.with(facet[0]).with(facet[1]).with(facet[2]);
  const double step = std::max((bounds.max.x - bounds.min.x) / kSlices, 2 * kLeastThickness);
  const int count =
      std::max(static_cast<int>(std::lround((bounds.max.x - bounds.min.x) / step)), 1);
  const double width = std::max((bounds.max.x - bounds.min.x) / count, kLeastThickness);
  const auto slice_at = [&](double x) {
    return std::min(static_cast<int>((x - bounds.min.x) / width), count - 1);
  };
  std::vector<ConvexHull> hulls;
  for (int i = 0; i < count; ++i) {
    const double from = bounds.min.x + i * width;
    std::vector<Vec3> slice;
    for (const Facet& facet : facets) {
      const auto [rear, front] = std::minmax({facet[0].x, facet[1].x, facet[2].x});
      if (i < slice_at(rear) || i > slice_at(front)) continue;
      const std::vector<Vec3> piece =
          clipped(clipped(facet, kForward, from + width + 1e-9), -kForward, 1e-9 - from);
      slice.insert(slice.end(), piece.begin(), piece.end());
    }
    if (!slice.empty()) hulls.push_back(reduced_hull(std::move(slice), most_points));
  }
  return hulls;
}

GrowingHull grow(std::vector<Vec3> points, std::size_t most) {
  GrowingHull hull(find_simplex(points));
  // A point can end inside later ones, which frees its place.
  for (std::size_t added = 0; added < 4 * most && hull.finished().points.size() < most; ++added) {
    Vec3 farthest;
    double most_height = 0;
    std::erase_if(points, [&](const Vec3& point) {
      const double height = hull.height_of(point);
      if (height > most_height) farthest = point;
      most_height = std::max(most_height, height);
      return height <= kTolerance;
    });
    if (points.empty()) break;
    hull.add(farthest);
  }
  return hull;
}

}  // namespace

ConvexHull reduced_hull(std::vector<Vec3> points, std::size_t most) {
  GrowingHull hull = grow(std::move(points), most);
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<Vec3> across = hull.thin_way();
    if (!across) break;
    points = hull.finished().points;
    thicken(points, *across);
    hull = grow(points, most);
  }
  return hull.finished();
}

std::vector<ConvexHull> sliced_hulls(std::span<const Facet> facets, std::size_t most_hulls,
                                     std::size_t most_points) {
  // Pieces keep more points while they merge, so that what each merge drops does not add up.
  const std::size_t working_points = 3 * most_points;
  std::vector<ConvexHull> hulls = hulls_of_slices(facets, working_points);
  double volume = 0;
  for (const ConvexHull& hull : hulls) volume += hull.volume;
  const auto merged = [&](std::size_t first) {
    std::vector<Vec3> points = hulls[first].points;
    points.insert(points.end(), hulls[first + 1].points.begin(), hulls[first + 1].points.end());
    return reduced_hull(std::move(points), working_points);
  };
  std::vector<ConvexHull> pairs;
  for (std::size_t i = 0; i + 1 < hulls.size(); ++i) pairs.push_back(merged(i));
  while (!pairs.empty()) {
    const auto waste = [&](std::size_t i) {
      return pairs[i].volume - hulls[i].volume - hulls[i + 1].volume;
    };
    std::size_t best = 0;
    for (std::size_t i = 1; i < pairs.size(); ++i) best = waste(i) < waste(best) ? i : best;
    if (hulls.size() <= most_hulls && waste(best) > kWorthACut * volume) break;
    hulls[best + 1] = pairs[best];
    hulls.erase(hulls.begin() + static_cast<std::ptrdiff_t>(best));
    pairs.erase(pairs.begin() + static_cast<std::ptrdiff_t>(best));
    if (best > 0) pairs[best - 1] = merged(best - 1);
    if (best < pairs.size()) pairs[best] = merged(best);
  }
  for (ConvexHull& hull : hulls) hull = reduced_hull(hull.points, most_points);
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
