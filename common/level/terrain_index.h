// Queries straight on the height array, with bounds by tile to rule most of it out.
#pragma once

#include <algorithm>
#include <vector>

#include "common/core/box.h"
#include "common/level/height_grid.h"

namespace switchback {

class WheelCast;

// Inclusive ranges of cells. Cell (c, r) has the sample (c, r) at its southwest corner.
struct CellRange {
  int first_column = 0;
  int last_column = -1;
  int first_row = 0;
  int last_row = -1;

  bool empty() const { return last_column < first_column; }
};

struct TerrainBounds {
  float top = -2 * kMaxLevelHeight;
  float slope = 0;  // the steepest, in meters a meter
};

class TerrainIndex {
 public:
  // The grid must outlive the index.
  explicit TerrainIndex(const HeightGrid& grid);

  const HeightGrid& grid() const { return *grid_; }
  // A point's place in the grid, counted in cells.
  Vec2 to_grid(Vec2 at) const {
    return {at.x * per_cell_.x + middle_.x, at.y * per_cell_.y + middle_.y};
  }
  // Empty when the box lies beside the terrain.
  CellRange cells_under(const Box& box) const;
  // True of these cells and of some around them.
  TerrainBounds bounds_of(const CellRange& cells) const;

  // `slope` bounds the terrain around the wheels. Hits get the surface 0 and the given owner.
  void cast(WheelCast& wheels, double slope, int owner) const;

 private:
  const HeightGrid* grid_;
  Vec2 per_cell_;
  Vec2 middle_;
  std::size_t tiles_across_;
  std::vector<TerrainBounds> tiles_;
};

}  // namespace switchback
