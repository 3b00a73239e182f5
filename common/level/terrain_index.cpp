#include "common/level/terrain_index.h"

#include "common/core/vectorized.h"
#include "common/level/wheel_cast.h"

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
      const auto [least_east, most_east] = std::minmax({south[1] - south[0], north[1] - north[0]});
      const auto [least_north, most_north] =
          std::minmax({north[0] - south[0], north[1] - south[1]});
      const auto per_meter = [](float rise, double per_cell) {
        return static_cast<float>(rise * per_cell);
      };
      const std::array rises{per_meter(most_east, per_cell_.x), per_meter(most_north, per_cell_.y),
                             per_meter(-least_east, per_cell_.x),
                             per_meter(-least_north, per_cell_.y)};
      const double slope = length(Vec2{std::max(rises[0], rises[2]), std::max(rises[1], rises[3])});
      tiles_[tile_of(row) * tiles_across_ + tile_of(column)].include(
          {std::max({south[0], south[1], north[0], north[1]}), static_cast<float>(slope), rises});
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
      bounds.include(tiles_[y * tiles_across_ + x]);
    }
  }
  return bounds;
}

// Each wheel walks its own cells, row by row.
void TerrainIndex::cast(WheelCast& wheels, double slope) const {
  vectorized([&] {
    QuadBox reach;
    wheels.find_bounds(slope, reach);
    const Vec2 end = middle_ * 2;
    const Quad2 from{reach.min.x * per_cell_.x + middle_.x, reach.min.y * per_cell_.y + middle_.y};
    const Quad2 to{reach.max.x * per_cell_.x + middle_.x, reach.max.y * per_cell_.y + middle_.y};
    QuadMask walking =
        wheels.shapes().present & (to.x >= 0) & (to.y >= 0) & (from.x < end.x) & (from.y < end.y);
    const auto cell_of = [&](const Quad2& place) {
      return Quad2{truncated(choose(walking, clamp(place.x, 0, end.x - 1), 0)),
                   truncated(choose(walking, clamp(place.y, 0, end.y - 1), 0))};
    };
    const Quad2 first = cell_of(from);
    const Quad2 last = cell_of(to);
    for (Quad2 cell = first; any_lane(walking);) {
      const std::array<Quad, 4> heights = corner_heights(cell);
      const Quad west = (cell.x - middle_.x) * grid_->cell.x;
      const Quad east = (cell.x + 1 - middle_.x) * grid_->cell.x;
      const Quad south = (cell.y - middle_.y) * grid_->cell.y;
      const Quad north = (cell.y + 1 - middle_.y) * grid_->cell.y;
      const WheelShapes& own = wheels.shapes();
      const Quad3 southwest = own.frame.to_local({west, south, heights[0]});
      const Quad3 northeast = own.frame.to_local({east, north, heights[3]});
      const Quad3 northwest = own.frame.to_local({west, north, heights[2]});
      const Quad3 southeast = own.frame.to_local({east, south, heights[1]});
      // Which sides of the diagonal a wheel reaches.
      const QuadMask lower = to.x - cell.x >= from.y - cell.y;
      const QuadMask both = walking & lower & (to.y - cell.y >= from.x - cell.x);
      wheels.add(
          walking,
          {southwest, choose(lower, southeast, northeast), choose(lower, northeast, northwest)}, 0);
      if (any_lane(both)) wheels.add(both, {southwest, northeast, northwest}, 0);

      const QuadMask row_ends = cell.x >= last.x;
      walking = walking & ~(row_ends & (cell.y >= last.y));
      cell = choose(walking,
                    choose(row_ends, Quad2{first.x, cell.y + 1}, Quad2{cell.x + 1, cell.y}), cell);
    }
    wheels.resolve_edges();
  });
}

}  // namespace switchback
