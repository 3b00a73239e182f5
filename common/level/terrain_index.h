// Queries straight on the height array, with bounds by tile to rule most of it out.
#pragma once

#include <algorithm>
#include <vector>

#include "common/core/box.h"
#include "common/core/quad_vec.h"
#include "common/level/height_grid.h"
#include "common/level/triangle_tree.h"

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
  // As the grid's, to rounding, with no division.
  double height_at(Vec2 at) const {
    const Vec2 place = to_grid(at);
    const double x = std::clamp(place.x, 0.0, 2 * middle_.x);
    const double y = std::clamp(place.y, 0.0, 2 * middle_.y);
    const int column = std::min(static_cast<int>(x), grid_->columns - 2);
    const int row = std::min(static_cast<int>(y), grid_->rows - 2);
    const float* south = &grid_->heights[grid_->index(column, row)];
    const double east = x - column;
    const double north = y - row;
    const double side = south[east >= north ? 1 : grid_->columns];
    return south[0] + (side - south[0]) * std::max(east, north) +
           (south[grid_->columns + 1] - side) * std::min(east, north);
  }
  Quad heights_at(const Quad2& at) const {
    const Quad x = clamp(at.x * per_cell_.x + middle_.x, 0, 2 * middle_.x);
    const Quad y = clamp(at.y * per_cell_.y + middle_.y, 0, 2 * middle_.y);
    const Quad column = min(truncated(x), grid_->columns - 2);
    const Quad row = min(truncated(y), grid_->rows - 2);
    const Quad first = row * grid_->columns + column;
    const auto corner = [&](int offset) {
      return Quad::of([&](std::size_t lane) {
        return grid_->heights.data()[static_cast<int>(first[lane]) + offset];
      });
    };
    const Quad east = x - column;
    const Quad north = y - row;
    const Quad side = choose(east >= north, corner(1), corner(grid_->columns));
    return corner(0) + (side - corner(0)) * max(east, north) +
           (corner(grid_->columns + 1) - side) * min(east, north);
  }
  // Empty when the box lies beside the terrain.
  CellRange cells_under(const Box& box) const;
  // Calls `visit` with each triangle whose bounds meet the box. Its surface is 0.
  template <class Visit>
  void for_each_in(const Box& box, const Visit& visit) const {
    const CellRange cells = cells_under(box);
    for (int row = cells.first_row; row <= cells.last_row; ++row) {
      for (int column = cells.first_column; column <= cells.last_column; ++column) {
        const Vec3 southwest = grid_->vertex(column, row);
        const Vec3 northeast = grid_->vertex(column + 1, row + 1);
        for (const Triangle& triangle :
             {Triangle{{southwest, grid_->vertex(column + 1, row), northeast}},
              Triangle{{southwest, northeast, grid_->vertex(column, row + 1)}}}) {
          if (triangle.bounds().overlaps(box)) visit(triangle);
        }
      }
    }
  }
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
