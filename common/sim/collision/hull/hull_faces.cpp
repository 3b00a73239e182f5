#include "common/sim/collision/hull/hull_faces.h"

#include <LinearMath/btConvexHullComputer.h>

#include "common/core/assert.h"

namespace switchback {

std::vector<std::vector<std::size_t>> convex_hull_faces(std::span<const Vec3> points) {
  SB_ASSERT(!points.empty());
  btConvexHullComputer hull;
  hull.compute(&points[0].x, sizeof(Vec3), static_cast<int>(points.size()), 0, 0);
  std::vector<std::vector<std::size_t>> faces;
  for (int i = 0; i < hull.faces.size(); ++i) {
    std::vector<std::size_t>& face = faces.emplace_back();
    const btConvexHullComputer::Edge* const first = &hull.edges[hull.faces[i]];
    for (const auto* edge = first; face.empty() || edge != first;
         edge = edge->getNextEdgeOfFace()) {
      face.push_back(static_cast<std::size_t>(hull.original_vertex_index[edge->getSourceVertex()]));
    }
  }
  return faces;
}

}  // namespace switchback
