#include <algorithm>
#include <cmath>
#include <vector>
#include "common/core/assert.h"
#include "server/tools/import/terrain/height_filters.h"

namespace switchback::importer {
namespace {

struct SampleIndex {
  int column = 0;
  int row = 0;
};

float clamped_height(const HeightGrid& grid, int column, int row) {
  return grid.heights[grid.index(std::clamp(column, 0, grid.columns - 1),
                                 std::clamp(row, 0, grid.rows - 1))];
}

// Each sample is the mean of what is known of four.
HeightGrid half_resolution(const HeightGrid& grid) {
  HeightGrid half{.columns = (grid.columns + 1) / 2, .rows = (grid.rows + 1) / 2};
  half.heights.reserve(half.index(0, half.rows));
  for (int row = 0; row < grid.rows; row += 2) {
    for (int column = 0; column < grid.columns; column += 2) {
      double sum = 0;
      double count = 0;
      for (int corner = 0; corner < 4; ++corner) {
        const float height = clamped_height(grid, column + corner % 2, row + corner / 2);
        if (std::isnan(height)) continue;
        sum += height;
        ++count;
      }
      half.heights.push_back(count > 0 ? static_cast<float>(sum / count) : std::nanf(""));
    }
  }
  return half;
}

// Bilinear: a sample lies a quarter of a coarse cell from the nearest coarse sample.
float height_from(const HeightGrid& half, SampleIndex hole) {
  const int column = hole.column / 2;
  const int row = hole.row / 2;
  const int next_column = column + (hole.column % 2 == 0 ? -1 : 1);
  const int next_row = row + (hole.row % 2 == 0 ? -1 : 1);
  return (9 * clamped_height(half, column, row) + 3 * clamped_height(half, next_column, row) +
          3 * clamped_height(half, column, next_row) +
          clamped_height(half, next_column, next_row)) /
         16;
}

}  // namespace

// Laplace's equation, solved from coarse to fine: a grid of half the size gives the broad shape,
// and a few sweeps then join that to the rim of each hole.
void fill_nodata(HeightGrid& grid) {
  std::vector<SampleIndex> holes;
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      if (std::isnan(grid.heights[grid.index(column, row)])) holes.push_back({column, row});
    }
  }
  if (holes.empty()) return;
  SB_ASSERT(holes.size() < grid.heights.size());
  HeightGrid half = half_resolution(grid);
  fill_nodata(half);
  for (const SampleIndex hole : holes)
    grid.heights[grid.index(hole.column, hole.row)] = height_from(half, hole);

  constexpr int kSweeps = 16;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (const auto [column, row] : holes) {
      grid.heights[grid.index(column, row)] =
          (clamped_height(grid, column - 1, row) + clamped_height(grid, column + 1, row) +
           clamped_height(grid, column, row - 1) + clamped_height(grid, column, row + 1)) /
          4;
    }
  }
}

}  // namespace switchback::importer
