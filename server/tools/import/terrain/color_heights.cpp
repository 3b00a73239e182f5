// Heights that are encoded in a picture's colors.
#include <algorithm>
#include <cmath>
#include <vector>

#include "common/content/image/color_encoding.h"
#include "server/tools/import/terrain/raster.h"

namespace switchback::importer {
namespace {

Encoding guess_encoding(const ReadRow& colors, const Window& window, bool is_lossy,
                        ImportJob& job) {
  std::vector<double> values;
  const auto read = [&](int row, std::span<int> packed) {
    values.resize(packed.size());
    colors(window.row + row, window.column, values);
    std::ranges::transform(values, packed.begin(), [](double value) {
      return std::isnan(value) ? 0 : static_cast<int>(value);
    });
  };
  const ColorEncoding detected = detect_color_encoding(window.columns, window.rows, read);
  if (is_lossy && detected != ColorEncoding::kGray) {
    job.refuse(
        "was compressed with loss, which heights that are coded as colors do not survive; import "
        "the lossless original. If brightness is its height, give --encoding gray");
  }
  switch (detected) {
    case ColorEncoding::kGray:
      return Encoding::kGray;
    case ColorEncoding::kShades:
      job.assume("its colors are shades, and no code of heights (--encoding)");
      return Encoding::kGray;
    case ColorEncoding::kTerrainRgb:
      job.assume("its colors are Terrain-RGB heights (--encoding)");
      return Encoding::kTerrainRgb;
    case ColorEncoding::kTerrarium:
      job.assume("its colors are Terrarium heights (--encoding)");
      return Encoding::kTerrarium;
    case ColorEncoding::kBytes:
    case ColorEncoding::kUnclear:
      break;
  }
  job.refuse(
      "has colors that look like a code of heights, but not clearly a known one. Give --encoding "
      "terrarium or --encoding terrain-rgb if its source names one; for another code with red as "
      "the high byte, add --height-range LOWEST,HIGHEST to either. A tile that was resized or "
      "compressed with loss needs its original. If brightness is its height, give --encoding gray");
}

}  // namespace

void decode_colors(const ReadRow& colors, const TerrainOptions& options, Raster& raster,
                   ImportJob& job) {
  const Encoding encoding =
      options.encoding == Encoding::kGuess && colors
          ? guess_encoding(colors, checked_window(raster, options, job), raster.is_lossy, job)
          : options.encoding;
  if (encoding == Encoding::kGuess || encoding == Encoding::kGray) return;
  if (!colors) job.refuse("has no colors to decode; leave out --encoding");
  raster.is_color_coded = true;
  raster.white.reset();
  raster.unit = encoding == Encoding::kTerrarium ? 1.0 / 256 : 0.1;
  raster.offset = encoding == Encoding::kTerrarium ? -32768 : -10000;
  raster.read = [colors](int row, int column, std::span<double> values) {
    colors(row, column, values);
    std::ranges::replace(values, 0.0, kNoData);  // black would be deeper than any sea
  };
}

}  // namespace switchback::importer
