#include "server/tools/import/job/heightmap.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "common/content/image/png_reader.h"
#include "common/content/image/png_writer.h"

namespace switchback::importer {
namespace {

std::string encode_heights(const HeightGrid& grid, Vec2 range, bool is_packed) {
  const double per_meter = (is_packed ? kMaxPackedHeight : 65535) / (range.y - range.x);
  std::vector<std::uint16_t> grays;
  std::vector<std::uint8_t> colors;
  for (const double height : grid.heights) {
    const auto value = std::lround((std::clamp(height, range.x, range.y) - range.x) * per_meter);
    if (is_packed) {
      for (const int shift : {16, 8, 0})
        colors.push_back(static_cast<std::uint8_t>(value >> shift));
    } else {
      grays.push_back(static_cast<std::uint16_t>(value));
    }
  }
  return is_packed ? encode_rgb_png(grid.columns, colors, RowOrder::kBottomUp)
                   : encode_gray_png(grid.columns, grays, RowOrder::kBottomUp);
}

}  // namespace

void write_terrain(const HeightGrid& grid, ImportJob& job) {
  const auto [lowest, highest] = std::ranges::minmax(grid.heights);
  const double low = std::clamp<double>(std::floor(lowest), -kMaxLevelHeight, kMaxLevelHeight - 1);
  const Vec2 range{low, std::clamp<double>(std::ceil(highest), low + 1, kMaxLevelHeight)};
  job.progress().start(
      fmt::format("writing {} by {} heights, {:.4g} by {:.4g} m apart, from {:.1f} to {:.1f} m",
                  grid.columns, grid.rows, grid.cell.x, grid.cell.y, lowest, highest));
  // Gray can be edited in a paint program, and serves while it is true to a millimeter.
  const bool is_packed = (range.y - range.x) / 65535 > 0.002;

  TomlWriter& level = job.toml();
  level.table("terrain");
  level.text("heightmap", job.add_file("heights.png", encode_heights(grid, range, is_packed)));
  if (is_packed) level.flag("packed", true);
  level.point("height_range_m", range);
  level.point("size_m", grid.size());
  level.text("surface", "grass");
}

}  // namespace switchback::importer
