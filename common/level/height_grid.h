// Terrain as a grid of heights.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

inline constexpr double kMaxLevelSize = 16384;    // meters across
inline constexpr double kMaxLevelHeight = 16384;  // meters above or below 0
inline constexpr int kMaxGridSide = 8193;         // samples
inline constexpr std::size_t kMaxGridSamples = std::size_t{4097} * 4097;

// The grid is centered on the origin. Column 0 is the west edge (-x) and row 0 the south edge (-y).
// Each cell is two triangles that share the diagonal from its southwest to its northeast corner.
struct HeightGrid {
  int columns = 0;
  int rows = 0;
  Vec2 cell;                   // meters
  std::vector<float> heights;  // row by row
  // For each sample, an index into the level's surfaces. Empty means surface 0 everywhere.
  std::vector<std::uint8_t> surfaces;

  Vec2 size() const { return {cell.x * (columns - 1), cell.y * (rows - 1)}; }
  std::size_t index(int column, int row) const {
    return static_cast<std::size_t>(row) * static_cast<std::size_t>(columns) +
           static_cast<std::size_t>(column);
  }
  Vec3 vertex(int column, int row) const {
    return {(column - 0.5 * (columns - 1)) * cell.x, (row - 0.5 * (rows - 1)) * cell.y,
            heights[index(column, row)]};
  }
  bool covers(Vec2 at) const {
    return 2 * std::abs(at.x) <= size().x && 2 * std::abs(at.y) <= size().y;
  }

  // Beyond the edge, these answer for the nearest point of the edge.
  double height_at(Vec2 at) const;
  Vec3 normal_at(Vec2 at) const;
  std::uint8_t surface_at(Vec2 at) const;

  void serialize(auto& ar) {
    ar(field("columns", columns, within(2, kMaxGridSide)),
       field("rows", rows, within(2, kMaxGridSide)),
       field("cell_m", cell, within(0.05, kMaxLevelSize)),
       field("heights_m", heights, within(kMaxLevelHeight).at_most(kMaxGridSamples)),
       field("surfaces", surfaces, any().at_most(kMaxGridSamples)));
  }
};

// A plane through the origin that rises toward +x by `slope` meters a meter, as a single cell.
HeightGrid plane_grid(Vec2 size, double slope = 0);

}  // namespace switchback
