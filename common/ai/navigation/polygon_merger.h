// Joins a tile's triangles into convex polygons, longest shared edge first. Recast would, but it
// compares every pair for each join, which among trees takes ten times as long as all the rest.
#pragma once

#include <cstdint>
#include <vector>

struct rcPolyMesh;  // NOLINT(readability-identifier-naming): Recast's

namespace switchback {

// Laid out as in an rcPolyMesh of DT_VERTS_PER_POLYGON, on the triangles' vertices.
struct MergedPolygons {
  std::vector<std::uint16_t> polygons;  // of each, its corners and then what lies past each edge
  std::vector<std::uint8_t> areas;
};

MergedPolygons merge_triangles(const rcPolyMesh& triangles);

}  // namespace switchback
