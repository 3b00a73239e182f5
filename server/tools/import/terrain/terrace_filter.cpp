#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "common/content/level/center_line.h"
#include "server/tools/import/terrain/height_filters.h"

namespace switchback::importer {
namespace {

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

// A wide blur spans wide terraces. Where it overreaches and is held back, the narrow ones correct
// it.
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
