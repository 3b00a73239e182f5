#include "server/tools/import/terrain/height_filters.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "common/content/road/center_line.h"
#include "common/core/assert.h"
#include "common/core/scalar.h"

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

// Along `lines` lines of `count` samples that lie `stride` apart.
void blur_lines(std::vector<float>& heights, std::size_t lines, std::size_t line_stride,
                std::size_t count, std::size_t stride, std::size_t radius) {
  std::vector<double> line(count);
  for (std::size_t first = 0; first < lines * line_stride; first += line_stride) {
    for (std::size_t i = 0; i < count; ++i) line[i] = heights[first + i * stride];
    // A blur also cuts hilltops and fills hollows. The blur of what it took puts those back.
    const std::vector<double> smooth = blurred(line, radius, false);
    for (std::size_t i = 0; i < count; ++i) line[i] -= smooth[i];
    line = blurred(std::move(line), radius, false);
    for (std::size_t i = 0; i < count; ++i) {
      heights[first + i * stride] = static_cast<float>(smooth[i] + line[i]);
    }
  }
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

HeightGrid skew_corrected(const HeightGrid& grid, double skew, int columns) {
  HeightGrid wide{.columns = columns, .rows = grid.rows, .cell = grid.cell};
  wide.heights.resize(wide.index(0, wide.rows), std::nanf(""));
  const double last = grid.columns - 1;
  for (int row = 0; row < grid.rows; ++row) {
    const double shift = (columns - grid.columns) / 2.0 + skew * (row - (grid.rows - 1) / 2.0);
    for (int column = 0; column < columns; ++column) {
      const double from = column - shift;
      if (from < -0.5 || from > last + 0.5) continue;
      const int west = static_cast<int>(std::clamp(from, 0.0, last - 1));
      const double before = grid.heights[grid.index(west, row)];
      const double after = grid.heights[grid.index(west + 1, row)];
      const double between = mix(before, after, saturate(from - west));
      wide.heights[wide.index(column, row)] =
          static_cast<float>(std::isnan(between) ? std::fmax(before, after) : between);
    }
  }
  return wide;
}

// A wide blur spans wide terraces. Narrower ones then smooth the places where it was clamped.
void smooth_terraces(HeightGrid& grid, double step, Progress& progress) {
  constexpr std::array<std::size_t, 5> kRadii{7, 3, 1, 1, 1};
  const std::vector<float> rounded = grid.heights;
  const auto slack = static_cast<float>(step / 2);
  const auto columns = static_cast<std::size_t>(grid.columns);
  const auto rows = static_cast<std::size_t>(grid.rows);
  double done = 0;
  for (const std::size_t radius : kRadii) {
    blur_lines(grid.heights, rows, columns, columns, 1, radius);
    blur_lines(grid.heights, columns, 1, rows, columns, radius);
    for (std::size_t i = 0; i < rounded.size(); ++i) {
      grid.heights[i] = std::clamp(grid.heights[i], rounded[i] - slack, rounded[i] + slack);
    }
    progress.set_fraction(++done / kRadii.size());
  }
}

}  // namespace switchback::importer
