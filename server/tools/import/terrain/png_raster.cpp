// A PNG picture as heights.
#include <cmath>
#include <memory>

#include "common/content/level/png_file.h"
#include "server/tools/import/terrain/raster.h"

namespace switchback::importer {

Raster open_png(const TerrainOptions& options, Job& job) {
  const auto png = std::make_shared<PngRows>(job.source());
  const double white = png->has_16_bits() ? 65535 : 255;
  Raster raster{.columns = png->width(), .rows = png->height(), .white = white, .is_rounded = true};
  const bool is_packed = options.encoding == Encoding::kTerrainRgb;
  if (is_packed && !png->has_color()) job.refuse("is gray, and --encoding terrain-rgb needs color");
  if (is_packed) {
    raster.use_terrain_rgb();
  } else if (png->has_color()) {
    job.assume("a color's brightness is its height (--encoding terrain-rgb)");
  }
  raster.read = [=](int row, int column, std::span<double> values) {
    const Picture pixels = png->row(row);
    for (double& value : values) {
      // Rounded just enough that a gray is a whole number.
      value = is_packed ? pixels.packed(column, 0)
                        : std::round(pixels.brightness(column, 0) * white * 256) / 256;
      // No place is as deep as terrain-RGB's black.
      if (pixels.opacity(column, 0) == 0 || (is_packed && value == 0)) value = kNoData;
      ++column;
    }
  };
  return raster;
}

}  // namespace switchback::importer
