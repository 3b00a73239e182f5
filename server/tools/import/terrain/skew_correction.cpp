#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"
#include "server/tools/import/terrain/height_filters.h"

namespace switchback::importer {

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

}  // namespace switchback::importer
