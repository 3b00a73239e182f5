#include "server/tools/import/terrain/raster.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <system_error>

#include "common/content/text/file_formats.h"
#include "common/content/text/text_file.h"

namespace switchback::importer {
namespace {

std::string first_bytes(const ImportJob& job) {
  std::ifstream stream(job.source(), std::ios::binary);
  if (!stream) job.refuse("cannot be read: " + std::generic_category().message(errno));
  std::string start(12, '\0');
  stream.read(start.data(), std::ssize(start));
  return start;
}

}  // namespace

Raster open_raster(const TerrainOptions& options, ImportJob& job) {
  const std::filesystem::path path = job.source();
  const std::string ending = lower_case(path.extension().string());
  const auto ends_in = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::find(endings, ending) != endings.end();
  };
  const bool is_folder = std::filesystem::is_directory(path);  // as an ESRI binary grid is
  if (!is_folder && !std::filesystem::is_regular_file(path)) job.refuse("is not a plain file");
  if (!is_folder && std::filesystem::is_empty(path)) job.refuse("is empty");
  // Raw samples may start with any bytes.
  if (!ends_in({".raw", ".r8", ".r16", ".r32", ".hgt"}))
    refuse_other_formats(job.source(), FileRole::kTerrain);
  const std::string start = is_folder ? "" : first_bytes(job);
  // Tile servers send WebP under the name of a PNG.
  const bool is_webp = start.starts_with("RIFF") && start.ends_with("WEBP");
  const bool is_png = !is_folder && !is_webp && (start.starts_with("\x89PNG") || ending == ".png");
  const bool has_header = is_folder || is_png || is_webp || ends_in({".tif", ".tiff", ".asc"});
  const bool has_raw_options =
      options.size || options.bits != 0 || options.byte_order != ByteOrder::kGuess;
  if (has_header && has_raw_options) {
    job.refuse("is no raw file, and so takes no --size, --bits or --byte-order; --crop cuts it");
  }
  if (!has_header) {
    // Only a user who also gives the heights of black and white can mean a tile as shades.
    if (ending == ".hgt" && !(has_raw_options && options.height_range))
      return open_srtm(options, job);
    if (has_raw_options || ends_in({".raw", ".r8", ".r16", ".r32"})) return open_raw(options, job);
  }
  if (is_png) return open_png(options, job);
#ifdef SWITCHBACK_GDAL
  return open_with_gdal(options, job);
#else
  job.refuse(
      "is no PNG, SRTM or raw file. GeoTIFF, WebP and ESRI grids need a build with "
      "-DSWITCHBACK_GDAL=ON");
#endif
}

Window checked_window(const Raster& raster, const TerrainOptions& options, const ImportJob& job) {
  const auto [shorter, longer] = std::minmax(raster.columns, raster.rows);
  if (shorter < 2 || longer > kMaxRasterSide) {
    job.refuse(fmt::format("is {} by {} samples, and each side must have from 2 to {}",
                           raster.columns, raster.rows, kMaxRasterSide));
  }
  const Window window = options.crop.value_or(Window{0, 0, raster.columns, raster.rows});
  if (window.column + window.columns > raster.columns || window.row + window.rows > raster.rows) {
    job.refuse(fmt::format("has {} columns and {} rows, and --crop needs {} and {}", raster.columns,
                           raster.rows, window.column + window.columns, window.row + window.rows));
  }
  return window;
}

}  // namespace switchback::importer
