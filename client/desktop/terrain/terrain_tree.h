// Chooses the chunks of terrain to draw: those in view, each as coarse as it can be unnoticed.
#pragma once

#include <cstddef>
#include <vector>

#include "client/desktop/scene/view.h"
#include "common/level/height_grid.h"

namespace switchback::desktop {

inline constexpr int kChunkSide = 16;  // quads

// A square of quads, each `stride` cells wide, cut off at the grid's edge.
struct TerrainChunk {
  int column = 0;
  int row = 0;
  int stride = 1;
};

// A quadtree of chunks, each of which knows its bounds and how far it strays from the true ground.
class TerrainTree {
 public:
  explicit TerrainTree(const HeightGrid& grid);

  // Nearest first. No chunk errs in height by more than `tolerance` times its distance.
  std::vector<TerrainChunk> select(const View& view, double tolerance) const;

 private:
  struct Node {
    TerrainChunk chunk;
    Box bounds;
    double error = 0;  // m, at most
    std::vector<std::size_t> children;
  };

  std::size_t add_node(const HeightGrid& grid, const TerrainChunk& chunk);

  std::vector<Node> nodes_;  // the root is last
};

}  // namespace switchback::desktop
