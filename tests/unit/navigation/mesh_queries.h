// Queries of a navigation mesh that run to their end at once.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <unordered_set>
#include <vector>

#include "common/ai/navigation/path_search.h"
#include "common/ai/planar_geometry.h"
#include "common/core/random.h"

namespace switchback {

inline Path find_path(NavMesh& mesh, const PathQuery& query) {
  return PathSearch(mesh, query).advance(std::numeric_limits<std::int64_t>::max()).value();
}

// Evenly by area, among the points within `reach` that can be driven to without going farther.
// Their tiles must all fit in the mesh at once.
inline std::optional<Vec3> random_reachable_point(NavMesh& mesh, const Vec3& from, double reach,
                                                  Random& random) {
  const std::optional<Vec3> start = mesh.nearest_point(from, reach);
  if (!start) return std::nullopt;
  std::vector<PolygonId> reached{mesh.nearest_mesh_points(*start, 1).front().polygon};
  std::unordered_set<PolygonId> seen(reached.begin(), reached.end());
  std::vector<std::array<Vec3, 3>> triangles;
  std::vector<double> areas;  // each with all before it
  for (std::size_t i = 0; i < reached.size(); ++i) {
    while (!mesh.prepare_neighbors(reached[i])) {
      if (mesh.statistics().evictions > 0) return std::nullopt;
    }
    const std::vector<Vec3> corners = mesh.corners(reached[i]);
    for (std::size_t corner = 2; corner < corners.size(); ++corner) {
      const auto& [a, b, c] =
          triangles.emplace_back(std::array{corners[0], corners[corner - 1], corners[corner]});
      areas.push_back((areas.empty() ? 0 : areas.back()) + std::abs(cross(b - a, c - a).z));
    }
    for (const Portal& portal : mesh.portals(reached[i])) {
      if (distance_to_segment(from.xy(), portal.start.xy(), portal.end.xy()) > reach) continue;
      if (seen.insert(portal.to).second) reached.push_back(portal.to);
    }
  }
  // Polygons reach out of the circle, and a small circle can take many tries to hit.
  for (int tries = 0; tries < 10'000; ++tries) {
    const auto pick = std::ranges::lower_bound(areas, random.between(0, areas.back()));
    const auto& [a, b, c] = triangles[static_cast<std::size_t>(pick - areas.begin())];
    const Vec3 across = mix(b, c, random.unit());
    const Vec3 point = mix(a, across, std::sqrt(random.unit()));
    if (length((point - from).xy()) <= reach) return mesh.grounded(point);
  }
  return start;
}

}  // namespace switchback
