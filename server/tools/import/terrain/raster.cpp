#include "server/tools/import/terrain/raster.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <string>
#include <system_error>

#include "common/content/text/text_file.h"

namespace switchback::importer {
namespace {

bool starts_as_png(const Job& job) {
  std::ifstream stream(job.source(), std::ios::binary);
  if (!stream) job.refuse("cannot be read: " + std::generic_category().message(errno));
  std::string start(4, '\0');
  stream.read(start.data(), std::ssize(start));
  return start == "\x89PNG";
}

Raster open_any(const TerrainOptions& options, Job& job) {
  const std::filesystem::path path = job.source();
  const std::string ending = lower_case(path.extension().string());
  const auto ends_in = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::find(endings, ending) != endings.end();
  };
  const bool is_folder = std::filesystem::is_directory(path);  // as an ESRI binary grid is
  if (!is_folder && !std::filesystem::is_regular_file(path)) job.refuse("is not a plain file");
  if (!is_folder && std::filesystem::is_empty(path)) job.refuse("is empty");
  const bool is_png = !is_folder && (starts_as_png(job) || ending == ".png");
  const bool has_header = is_folder || is_png || ends_in({".tif", ".tiff", ".asc"});
  const bool is_told_raw =
      options.size || options.bits != 0 || options.byte_order != ByteOrder::kGuess;
  if (has_header && is_told_raw) {
    job.refuse("is no raw file, and so takes no --size, --bits or --byte-order; --crop cuts it");
  }
  if (is_png) return open_png(options, job);
  if (!has_header && (is_told_raw || ends_in({".raw", ".r8", ".r16", ".r32"}))) {
    return open_raw(options, job);
  }
#ifdef SWITCHBACK_GDAL
  return open_with_gdal(options, job);
#else
  job.refuse(
      "is no PNG or raw file. GeoTIFF and ESRI grids need a build with -DSWITCHBACK_GDAL=ON");
#endif
}

}  // namespace

void Raster::use_terrain_rgb() {
  white.reset();
  unit = 0.1;
  offset = -10000;
}

Raster open_raster(const TerrainOptions& options, Job& job) {
  Raster raster = open_any(options, job);
  const auto [shorter, longer] = std::minmax(raster.columns, raster.rows);
  if (shorter < 2 || longer > kMaxRasterSide) {
    job.refuse(fmt::format("is {} by {} samples, and each side must have from 2 to {}",
                           raster.columns, raster.rows, kMaxRasterSide));
  }
  return raster;
}

}  // namespace switchback::importer
