#include "common/ai/navigation/polygon_merger.h"

#include <DetourNavMesh.h>
#include <Recast.h>

#include <algorithm>
#include <functional>

#include "common/core/assert.h"
#include "common/core/union_find.h"
#include "common/core/vec.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxCorners = DT_VERTS_PER_POLYGON;

// From a vertex to the next in its polygon.
struct PolygonEdge {
  std::uint16_t start = 0;
  std::uint16_t beyond = 0;  // a triangle, or Recast's code for a wall or a side of the tile

  bool is_shared() const { return (beyond & 0x8000) == 0; }
};
using EdgeLoop = std::vector<PolygonEdge>;

struct SharedEdge {
  double length = 0;
  std::size_t triangle = 0;
  PolygonEdge edge;
  std::uint16_t end = 0;
};

Vec2 vertex_of(const rcPolyMesh& mesh, std::size_t index) {
  return {1.0 * mesh.verts[3 * index], 1.0 * mesh.verts[3 * index + 2]};
}

// Appends all of a loop but its edge from a vertex, starting after that. Returns false if it has
// no such edge, as may happen where Recast has let triangles overlap.
bool append_without(const EdgeLoop& loop, std::uint16_t start, EdgeLoop& joined) {
  const auto left_out = std::ranges::find(loop, start, &PolygonEdge::start);
  if (left_out == loop.end()) return false;
  joined.insert(joined.end(), left_out + 1, loop.end());
  joined.insert(joined.end(), loop.begin(), left_out);
  return true;
}

// Seen from above, corners run clockwise.
bool is_convex_at(const rcPolyMesh& mesh, const EdgeLoop& loop, std::size_t corner) {
  const auto at = [&](std::size_t i) { return vertex_of(mesh, loop[i % loop.size()].start); };
  const Vec2 before = at(corner + loop.size() - 1);
  return cross(at(corner) - before, at(corner + 1) - before) < 0;
}

MergedPolygons pack(const rcPolyMesh& triangles, const std::vector<EdgeLoop>& loops,
                    UnionFind& sets) {
  MergedPolygons merged;
  std::vector<std::uint16_t> numbers(loops.size());
  for (std::size_t i = 0; i < loops.size(); ++i) {
    numbers[i] = static_cast<std::uint16_t>(merged.areas.size());
    if (!loops[i].empty()) merged.areas.push_back(triangles.areas[i]);
  }
  merged.polygons.assign(2 * kMaxCorners * merged.areas.size(), RC_MESH_NULL_IDX);
  for (std::size_t i = 0; i < loops.size(); ++i) {
    for (std::size_t at = 2 * kMaxCorners * numbers[i]; const PolygonEdge& edge : loops[i]) {
      merged.polygons[at] = edge.start;
      merged.polygons[at + kMaxCorners] =
          edge.is_shared() ? numbers[sets.root(edge.beyond)] : edge.beyond;
      ++at;
    }
  }
  return merged;
}

}  // namespace

// A join that is refused would be refused later too, as polygons only grow. So one pass will do.
MergedPolygons merge_triangles(const rcPolyMesh& triangles) {
  SB_ASSERT(triangles.nvp == 3);
  std::vector<EdgeLoop> loops(static_cast<std::size_t>(triangles.npolys));
  std::vector<SharedEdge> shared;
  for (std::size_t i = 0; i < loops.size(); ++i) {
    const std::uint16_t* corners = &triangles.polys[6 * i];
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const PolygonEdge edge =
          loops[i].emplace_back(PolygonEdge{corners[corner], corners[3 + corner]});
      if (!edge.is_shared() || edge.beyond < i ||
          triangles.regs[edge.beyond] != triangles.regs[i] ||
          triangles.areas[edge.beyond] != triangles.areas[i])
        continue;
      const std::uint16_t end = corners[(corner + 1) % 3];
      shared.push_back(
          {length(vertex_of(triangles, end) - vertex_of(triangles, edge.start)), i, edge, end});
    }
  }
  std::ranges::stable_sort(shared, std::greater{}, &SharedEdge::length);

  UnionFind sets;
  sets.reset(loops.size());
  for (const SharedEdge& each : shared) {
    const std::size_t one = sets.root(each.triangle);
    const std::size_t other = sets.root(each.edge.beyond);
    if (one == other || loops[one].size() + loops[other].size() - 2 > kMaxCorners) continue;
    EdgeLoop joined;
    if (!append_without(loops[one], each.edge.start, joined) ||
        !append_without(loops[other], each.end, joined) || !is_convex_at(triangles, joined, 0) ||
        !is_convex_at(triangles, joined, loops[one].size() - 1))
      continue;
    loops[one].clear();
    loops[other].clear();
    sets.join(one, other);
    loops[sets.root(one)] = joined;
  }
  return pack(triangles, loops, sets);
}

}  // namespace switchback
