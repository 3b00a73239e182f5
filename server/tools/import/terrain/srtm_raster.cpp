// An SRTM tile as heights. It is one degree square, named for its southwest corner, and holds
// signed big-endian meters from the north down, with samples on all four edges. GDAL reads a tile
// only under its exact name, and not every build has GDAL.
#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <regex>
#include <string>

#include "common/content/text/text_file.h"
#include "server/tools/import/terrain/raster.h"
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

Window tile_size(const TerrainOptions& options, const ImportJob& job) {
  const auto bytes = static_cast<std::int64_t>(std::filesystem::file_size(job.source()));
  // Samples are 3, 1 or 0.5 seconds of arc apart. Past 50°, some tiles have 2 from west to east.
  for (const auto& [columns, rows] :
       {std::pair{1201, 1201}, {3601, 3601}, {1801, 3601}, {7201, 7201}}) {
    if (std::int64_t{2} * columns * rows != bytes) continue;
    const Window told = options.size.value_or(Window{0, 0, columns, rows});
    if (told.columns != columns || told.rows != rows || (options.bits != 0 && options.bits != 16) ||
        options.byte_order == ByteOrder::kLittle) {
      job.refuse(
          fmt::format("is an SRTM tile of {} by {} samples; leave out --size, --bits and "
                      "--byte-order",
                      columns, rows));
    }
    return told;
  }
  job.refuse(
      fmt::format("has {} bytes, and an SRTM tile has {} or {}; it may be cut short or still "
                  "zipped. If it holds other raw samples, name it .raw",
                  bytes, 2 * 1201 * 1201, 2 * 3601 * 3601));
}

// The longitude and latitude of its southwest corner, from a name such as "N45E006.hgt" or
// "s34_w071 (1).hgt".
std::optional<Vec2> corner_by_name(const std::filesystem::path& path) {
  const std::string name = lower_case(path.filename().string());
  std::smatch found;
  if (!std::regex_search(name, found, std::regex(R"(([ns])(\d\d)_?([ew])(\d\d\d))"))) return {};
  const Vec2 corner{std::stod(found[4]) * (found[3] == "w" ? -1 : 1),
                    std::stod(found[2]) * (found[1] == "s" ? -1 : 1)};
  return corner.y >= -90 && corner.y < 90 ? std::optional(corner) : std::nullopt;
}

}  // namespace

Raster open_srtm(const TerrainOptions& options, ImportJob& job) {
  const Window size = tile_size(options, job);
  Raster raster{.columns = size.columns, .rows = size.rows};
  decode_colors(nullptr, options, raster, job);
  if (const std::optional<Vec2> corner = corner_by_name(job.source())) {
    job.assume(fmt::format("it is an SRTM tile from latitude {} to {}, by its name (--cell)",
                           corner->y, corner->y + 1));
    raster.degrees_at = [size, southwest = *corner](Vec2 sample) {
      return southwest + Vec2{sample.x / (size.columns - 1), 1 - sample.y / (size.rows - 1)};
    };
    raster.spacing_in = [size, north = corner->y + 1](const Window& window) {
      const double middle_row = window.row + (window.rows - 1) / 2.0;
      const Vec2 degree = meters_per_degree(north - middle_row / (size.rows - 1));
      return Spacing{{degree.x / (size.columns - 1), degree.y / (size.rows - 1)}};
    };
  } else if (!options.cell) {
    job.refuse(
        "is an SRTM tile, and only its name can say where it lies and how wide it is; name it for "
        "its southwest corner, as N45E006.hgt is for 45° north and 6° east");
  }
  raster.read = [path = job.source(), size](int row, int column, std::span<double> values) {
    read_raw(path, 16, ByteOrder::kBig, std::int64_t{row} * size.columns + column, values);
    for (double& value : values) value -= value >= 32768 ? 65536 : 0;
  };
  return raster;
}

}  // namespace switchback::importer
