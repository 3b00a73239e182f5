// A file of heights in any format, of which only the header has been read.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "common/core/vec.h"
#include "server/tools/import/job/import_job.h"
#include "server/tools/import/terrain/options.h"

namespace switchback::importer {

inline constexpr double kNoData = std::numeric_limits<double>::quiet_NaN();
inline constexpr int kMaxRasterSide = 1'000'000;

// How far apart samples lie on the ground.
struct Spacing {
  Vec2 cell;        // meters along a row, and between rows
  double skew = 0;  // columns by which a row lies east of the one to its south
};

// Fills `values` from that column on. It is fastest when rows are asked for from the top down.
using ReadRow = std::function<void(int row, int column, std::span<double> values)>;

// From a column and a row, which are whole in the middle of a sample. Nothing if it is off the map.
using SampleToMap = std::function<std::optional<Vec2>(Vec2 sample)>;

struct Raster {
  int columns = 0;
  int rows = 0;
  // In the middle of a window, as a map's scale changes from place to place. Null for a file with
  // no place on a map. It may throw InputError.
  std::function<Spacing(const Window&)> spacing_in;
  // Each is null if the file does not say.
  SampleToMap degrees_at;  // longitude and latitude
  SampleToMap map_at;      // its own coordinates, unless those are degrees
  bool is_south_up = false;
  bool is_east_left = false;

  // A picture's values are shades from 0 to `white`. Any other is `offset + unit * value` meters.
  std::optional<double> white;
  bool may_be_normalized = false;  // from 0 to 1, as terrain editors save floats
  double unit = 1;
  double offset = 0;
  bool is_rounded = false;  // to whole values, although a color's brightness is not one
  bool is_color_coded = false;
  bool is_lossy = false;  // as JPEG is

  // Throws InputError for faults that reading would pass over. It may take as long as reading.
  std::function<void()> check = [] {};
  ReadRow read;
};

// All of these throw InputError.

// By the file's first bytes and its name.
Raster open_raster(const TerrainOptions& options, ImportJob& job);

Raster open_png(const TerrainOptions& options, ImportJob& job);
Raster open_raw(const TerrainOptions& options, ImportJob& job);
Raster open_srtm(const TerrainOptions& options, ImportJob& job);
Raster open_with_gdal(const TerrainOptions& options, ImportJob& job);

// From a file with no header: unsigned numbers of 8 or 16 bits, or floats of 32. `first` counts
// samples.
void read_raw(const std::string& path, int bits, ByteOrder order, std::int64_t first,
              std::span<double> values);

// Makes the raster read heights that are encoded as colors, as in map tiles, if the options or the
// pixels say so. `colors` gives 65,536 R + 256 G + B, and is null for a file with no colors.
void decode_colors(const ReadRow& colors, const TerrainOptions& options, Raster& raster,
                   ImportJob& job);

// The samples that the options keep, once they and the raster's size are known to be valid.
Window checked_window(const Raster& raster, const TerrainOptions& options, const ImportJob& job);

}  // namespace switchback::importer
