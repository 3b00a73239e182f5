#include "client/desktop/terrain/terrain_tree.h"

#include <utility>

namespace switchback::desktop {
namespace {

Vec3 clamped_vertex(const HeightGrid& grid, int column, int row) {
  return grid.vertex(std::min(column, grid.columns - 1), std::min(row, grid.rows - 1));
}

Box leaf_bounds(const HeightGrid& grid, const TerrainChunk& chunk) {
  Box bounds;
  for (int row = 0; row <= kChunkSide; ++row) {
    for (int column = 0; column <= kChunkSide; ++column) {
      bounds = bounds.with(clamped_vertex(grid, chunk.column + column, chunk.row + row));
    }
  }
  return bounds;
}

// How far the vertices that only a chunk's children have lie from the chunk's own edges.
double error_against_children(const HeightGrid& grid, const TerrainChunk& chunk) {
  const auto vertex = [&](int east, int north) {
    return clamped_vertex(grid, chunk.column + east * chunk.stride / 2,
                          chunk.row + north * chunk.stride / 2);
  };
  double error = 0;
  for (int north = 0; north <= 2 * kChunkSide; ++north) {
    for (int east = 0; east <= 2 * kChunkSide; ++east) {
      const Vec3 from = vertex(east - east % 2, north - north % 2);
      const Vec3 edge = vertex(east + east % 2, north + north % 2) - from;
      const Vec3 fine = vertex(east, north) - from;
      const double span = dot(edge.xy(), edge.xy());
      if (span == 0) continue;
      error = std::max(error, std::abs(fine.z - edge.z * dot(fine.xy(), edge.xy()) / span));
    }
  }
  return error;
}

}  // namespace

TerrainTree::TerrainTree(const HeightGrid& grid) {
  int stride = 1;
  while (stride * kChunkSide < std::max(grid.columns, grid.rows) - 1) stride *= 2;
  add_node(grid, {0, 0, stride});
}

// NOLINTNEXTLINE(misc-no-recursion): the largest grid gives ten levels.
std::size_t TerrainTree::add_node(const HeightGrid& grid, const TerrainChunk& chunk) {
  Node node{.chunk = chunk};
  if (chunk.stride == 1) {
    node.bounds = leaf_bounds(grid, chunk);
  } else {
    const int half = chunk.stride * kChunkSide / 2;
    for (int quarter = 0; quarter < 4; ++quarter) {
      const TerrainChunk part{chunk.column + quarter % 2 * half, chunk.row + quarter / 2 * half,
                              chunk.stride / 2};
      if (part.column >= grid.columns - 1 || part.row >= grid.rows - 1) continue;
      node.children.push_back(add_node(grid, part));
      node.bounds = node.bounds.with(nodes_.back().bounds);
      node.error = std::max(node.error, nodes_.back().error);
    }
    node.error += error_against_children(grid, chunk);
  }
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

std::vector<TerrainChunk> TerrainTree::select(const View& view, double tolerance) const {
  std::vector<std::pair<double, TerrainChunk>> chosen;
  std::vector<std::size_t> open{nodes_.size() - 1};
  while (!open.empty()) {
    const Node& node = nodes_[open.back()];
    open.pop_back();
    if (!view.may_see(node.bounds)) continue;
    const double range = distance_to(node.bounds, view.eye.origin);
    if (node.error <= tolerance * range) {
      chosen.emplace_back(range, node.chunk);
    } else {
      open.insert(open.end(), node.children.begin(), node.children.end());
    }
  }
  std::ranges::sort(chosen, {}, &std::pair<double, TerrainChunk>::first);
  std::vector<TerrainChunk> chunks;
  chunks.reserve(chosen.size());
  for (const auto& [range, chunk] : chosen) chunks.push_back(chunk);
  return chunks;
}

}  // namespace switchback::desktop
