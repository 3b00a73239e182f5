// A PNG picture as heights.
#include <cmath>
#include <memory>

#include "common/content/image/png_reader.h"
#include "server/tools/import/terrain/raster.h"

namespace switchback::importer {

Raster open_png(const TerrainOptions& options, ImportJob& job) {
  const auto png = std::make_shared<PngFile>(job.source());
  const PngDecoder::Header header = png->header();
  const auto reader_of = [png](auto value_at) -> ReadRow {
    return [=](int row, int column, std::span<double> values) {
      const Picture pixels = png->read_row(row);
      for (double& value : values) {
        value = pixels.opacity(column, 0) == 0 ? kNoData : value_at(pixels, column);
        ++column;
      }
    };
  };
  const double white = header.has_16_bits ? 65535 : 255;
  Raster raster{.columns = header.width, .rows = header.height, .white = white, .is_rounded = true};
  raster.read = reader_of([white](const Picture& pixels, int column) {
    // Rounded just enough that a gray is a whole number.
    return std::round(pixels.brightness(column, 0) * white * 256) / 256;
  });
  const auto color = [](const Picture& pixels, int column) { return pixels.packed(column, 0); };
  decode_colors(header.has_color ? reader_of(color) : nullptr, options, raster, job);
  return raster;
}

}  // namespace switchback::importer
