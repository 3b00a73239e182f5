#include "common/level/height_grid.h"

#include <algorithm>

namespace switchback {
namespace {

// A point's place in the grid, counted in cells.
Vec2 grid_position(const HeightGrid& grid, Vec2 at) {
  const double last_column = grid.columns - 1;
  const double last_row = grid.rows - 1;
  return {std::clamp(at.x / grid.cell.x + 0.5 * last_column, 0.0, last_column),
          std::clamp(at.y / grid.cell.y + 0.5 * last_row, 0.0, last_row)};
}

struct Facet {
  double height;
  Vec2 rise;  // per cell
};

Facet facet_at(const HeightGrid& grid, Vec2 at) {
  const Vec2 place = grid_position(grid, at);
  const int column = std::min(static_cast<int>(place.x), grid.columns - 2);
  const int row = std::min(static_cast<int>(place.y), grid.rows - 2);
  const Vec2 inside{place.x - column, place.y - row};
  const auto height = [&](int east, int north) -> double {
    return grid.heights[grid.index(column + east, row + north)];
  };
  const Vec2 rise = inside.x >= inside.y
                        ? Vec2{height(1, 0) - height(0, 0), height(1, 1) - height(1, 0)}
                        : Vec2{height(1, 1) - height(0, 1), height(0, 1) - height(0, 0)};
  return {height(0, 0) + dot(rise, inside), rise};
}

}  // namespace

double HeightGrid::height_at(Vec2 at) const { return facet_at(*this, at).height; }

Vec3 HeightGrid::normal_at(Vec2 at) const {
  const Vec2 rise = facet_at(*this, at).rise;
  return normalized(Vec3{-rise.x / cell.x, -rise.y / cell.y, 1});
}

std::uint8_t HeightGrid::surface_at(Vec2 at) const {
  if (surfaces.empty()) return 0;
  const Vec2 nearest = grid_position(*this, at) + Vec2{0.5, 0.5};
  return surfaces[index(static_cast<int>(nearest.x), static_cast<int>(nearest.y))];
}

HeightGrid plane_grid(Vec2 size, double slope) {
  const auto east = static_cast<float>(slope * size.x / 2);
  return {.columns = 2, .rows = 2, .cell = size, .heights = {-east, east, -east, east}};
}

}  // namespace switchback
