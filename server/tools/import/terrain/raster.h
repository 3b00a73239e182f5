// A file of heights in any format, of which only the header has been read.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <span>

#include "common/core/vec.h"
#include "server/tools/import/frame/job.h"
#include "server/tools/import/terrain/options.h"

namespace switchback::importer {

inline constexpr double kNoData = std::numeric_limits<double>::quiet_NaN();
inline constexpr int kMaxRasterSide = 1'000'000;

struct Raster {
  int columns = 0;
  int rows = 0;
  std::optional<Vec2> cell;  // meters
  bool is_south_up = false;
  bool is_east_left = false;

  // A picture's values are shades from 0 to `white`. Any other is `offset + unit * value` meters.
  std::optional<double> white;
  bool may_be_shades = false;  // from 0 to 1, as terrain editors save floats
  double unit = 1;
  double offset = 0;
  bool is_rounded = false;  // to whole values, although a color's brightness is not one

  // Throws InputError for faults that reading would pass over. It may take as long as reading.
  std::function<void()> check = [] {};
  // Fills `values` from that column on. Rows are asked for from the top down.
  std::function<void(int row, int column, std::span<double> values)> read;

  // For values that are red, green and blue as one number.
  void use_terrain_rgb();
};

// By the file's first bytes and its name. These throw InputError.
Raster open_raster(const TerrainOptions& options, Job& job);

Raster open_png(const TerrainOptions& options, Job& job);
Raster open_raw(const TerrainOptions& options, Job& job);
Raster open_with_gdal(const TerrainOptions& options, Job& job);

}  // namespace switchback::importer
