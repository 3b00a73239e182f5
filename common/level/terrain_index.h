// Queries straight on the height array, with bounds by tile to rule most of it out.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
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
  // The most that it rises, in meters a meter, toward the east, north, west and south.
  std::array<float, 4> rises{-HUGE_VALF, -HUGE_VALF, -HUGE_VALF, -HUGE_VALF};

  void include(const TerrainBounds& other) {
    top = std::max(top, other.top);
    slope = std::max(slope, other.slope);
    for (std::size_t i = 0; i < rises.size(); ++i) rises[i] = std::max(rises[i], other.rises[i]);
  }
};

struct QuadFacet {
  Quad height;
  Quad2 slope;  // in meters a meter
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
  QuadFacet facets_at(const Quad2& at) const {
    const Quad x = clamp(at.x * per_cell_.x + middle_.x, 0, 2 * middle_.x);
    const Quad y = clamp(at.y * per_cell_.y + middle_.y, 0, 2 * middle_.y);
    const Quad column = min(truncated(x), grid_->columns - 2);
    const Quad row = min(truncated(y), grid_->rows - 2);
    const auto [southwest, southeast, northwest, northeast] = corner_heights({column, row});
    const Quad east = x - column;
    const Quad north = y - row;
    const QuadMask lower = east >= north;
    const Quad side = choose(lower, southeast, northwest);
    const Quad to_side = side - southwest;
    const Quad from_side = northeast - side;
    return {southwest + to_side * max(east, north) + from_side * min(east, north),
            {choose(lower, to_side, from_side) * per_cell_.x,
             choose(lower, from_side, to_side) * per_cell_.y}};
  }
  // As the grid's, with no division.
  std::uint8_t surface_at(Vec2 at) const {
    if (grid_->surfaces.empty()) return 0;
    const Vec2 place = to_grid(at);
    const Vec2 nearest{std::clamp(place.x, 0.0, 2 * middle_.x) + 0.5,
                       std::clamp(place.y, 0.0, 2 * middle_.y) + 0.5};
    return grid_->surfaces[grid_->index(static_cast<int>(nearest.x), static_cast<int>(nearest.y))];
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

  // `slope` bounds the terrain around the wheels. Hits get the label 0.
  void cast(WheelCast& wheels, double slope) const;

 private:
  // Of four cells: southwest, southeast, northwest and northeast.
  std::array<Quad, 4> corner_heights(const Quad2& cell) const {
    using Pairs = std::uint64_t __attribute__((vector_size(16)));
    const Quad index = cell.y * grid_->columns + cell.x;
    const auto row = [&](int offset) {
      const auto pair = [&](std::size_t lane) {
        std::uint64_t both = 0;
        std::memcpy(&both, grid_->heights.data() + static_cast<int>(index[lane]) + offset,
                    sizeof(both));
        return both;
      };
      const auto low = reinterpret_cast<FourFloats>(Pairs{pair(0), pair(1)});
      const auto high = reinterpret_cast<FourFloats>(Pairs{pair(2), pair(3)});
      return std::array{widened(__builtin_shufflevector(low, high, 0, 2, 4, 6)),
                        widened(__builtin_shufflevector(low, high, 1, 3, 5, 7))};
    };
    const auto south = row(0);
    const auto north = row(grid_->columns);
    return {south[0], south[1], north[0], north[1]};
  }

  const HeightGrid* grid_;
  Vec2 per_cell_;
  Vec2 middle_;
  std::size_t tiles_across_;
  std::vector<TerrainBounds> tiles_;
};

}  // namespace switchback
