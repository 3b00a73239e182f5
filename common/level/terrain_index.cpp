#include "common/level/terrain_index.h"

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr int kTileCells = 8;

std::size_t tile_of(int cell) { return static_cast<std::size_t>(cell) / kTileCells; }

}  // namespace

TerrainIndex::TerrainIndex(const HeightGrid& grid)
    : grid_(&grid),
      per_cell_{1 / grid.cell.x, 1 / grid.cell.y},
      middle_{0.5 * (grid.columns - 1), 0.5 * (grid.rows - 1)},
      tiles_across_(tile_of(grid.columns - 2) + 1),
      tiles_(tiles_across_ * (tile_of(grid.rows - 2) + 1)) {
  for (int row = 0; row + 1 < grid.rows; ++row) {
    const float* south = &grid.heights[grid.index(0, row)];
    const float* north = south + grid.columns;
    for (int column = 0; column + 1 < grid.columns; ++column, ++south, ++north) {
      const double east = std::max(std::abs(south[1] - south[0]), std::abs(north[1] - north[0]));
      const double up = std::max(std::abs(north[0] - south[0]), std::abs(north[1] - south[1]));
      const double slope = length(Vec2{east * per_cell_.x, up * per_cell_.y});
      TerrainBounds& tile = tiles_[tile_of(row) * tiles_across_ + tile_of(column)];
      tile.top = std::max({tile.top, south[0], south[1], north[0], north[1]});
      tile.slope = std::max(tile.slope, static_cast<float>(slope));
    }
  }
}

CellRange TerrainIndex::cells_under(const Box& box) const {
  const Vec2 from = to_grid(box.min.xy());
  const Vec2 to = to_grid(box.max.xy());
  const Vec2 end = middle_ * 2;
  if (!(to.x >= 0 && to.y >= 0 && from.x < end.x && from.y < end.y)) return {};
  return {static_cast<int>(std::max(from.x, 0.0)), static_cast<int>(std::min(to.x, end.x - 1)),
          static_cast<int>(std::max(from.y, 0.0)), static_cast<int>(std::min(to.y, end.y - 1))};
}

TerrainBounds TerrainIndex::bounds_of(const CellRange& cells) const {
  TerrainBounds bounds;
  if (cells.empty()) return bounds;
  for (std::size_t y = tile_of(cells.first_row); y <= tile_of(cells.last_row); ++y) {
    for (std::size_t x = tile_of(cells.first_column); x <= tile_of(cells.last_column); ++x) {
      const TerrainBounds& tile = tiles_[y * tiles_across_ + x];
      bounds = {std::max(bounds.top, tile.top), std::max(bounds.slope, tile.slope)};
    }
  }
  return bounds;
}

void TerrainIndex::cast(WheelCast& wheel, double slope, int owner) const {
  const Box reach = wheel.bounds(slope);
  const CellRange cells = cells_under(reach);
  if (cells.empty()) return;
  const auto add = [&](int column, int row, bool southeast_first) {
    const Vec3 southwest = grid_->vertex(column, row);
    const Vec3 southeast = grid_->vertex(column + 1, row);
    const Vec3 northwest = grid_->vertex(column, row + 1);
    const Vec3 northeast = grid_->vertex(column + 1, row + 1);
    if (southeast_first) wheel.add(southwest, southeast, northeast, 0, owner);
    wheel.add(southwest, northeast, northwest, 0, owner);
    if (!southeast_first) wheel.add(southwest, southeast, northeast, 0, owner);
  };

  // The triangle under the wheel's middle usually carries it, and then rules most others out.
  const Vec2 middle = to_grid(reach.center().xy());
  const int own_column =
      std::clamp(static_cast<int>(middle.x), cells.first_column, cells.last_column);
  const int own_row = std::clamp(static_cast<int>(middle.y), cells.first_row, cells.last_row);
  add(own_column, own_row, middle.x - own_column >= middle.y - own_row);
  for (int row = cells.first_row; row <= cells.last_row; ++row) {
    for (int column = cells.first_column; column <= cells.last_column; ++column) {
      if (column != own_column || row != own_row) add(column, row, true);
    }
  }
}

}  // namespace switchback
