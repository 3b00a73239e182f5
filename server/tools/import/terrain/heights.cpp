#include "server/tools/import/terrain/heights.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "server/tools/import/measures.h"

namespace switchback::importer {
namespace {

// The marks that files use without declaring them.
bool is_void(double value) {
  return !(std::abs(value) < 1e9) || value == -9999 || value == -99999 || value == -32767 ||
         value == -32768;
}

// What the values of a file have in common.
struct Survey {
  double lowest = 1e9;
  double highest = -1e9;
  bool is_whole = true;
  bool is_doubled_byte = true;  // these two are ways to save 8 bits as 16
  bool is_shifted_byte = true;

  void add(double value) {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    const auto whole = static_cast<std::int32_t>(value);
    is_whole = is_whole && whole == value;
    is_doubled_byte = is_doubled_byte && whole % 257 == 0;
    is_shifted_byte = is_shifted_byte && whole % 256 == 0;
  }

  double step(const Raster& raster) const {
    if (raster.white == 65535 && (is_doubled_byte || is_shifted_byte)) return 256;
    return is_whole || raster.is_rounded ? 1 : 0;
  }
};

HeightGrid read_values(const Raster& raster, const Sampling& sampling,
                       std::optional<double> no_data, Survey& survey, Progress& progress) {
  HeightGrid grid{.columns = sampling.columns, .rows = sampling.rows, .cell = sampling.cell};
  grid.heights.resize(grid.index(0, grid.rows));
  const auto columns = static_cast<std::size_t>(grid.columns);
  const auto step = static_cast<std::size_t>(sampling.column_step);
  std::vector<double> values(columns * step);
  for (int row = 0; row < grid.rows; ++row) {
    std::vector<double> sums(columns);
    std::vector<double> counts(columns);
    for (int inner = 0; inner < sampling.row_step; ++inner) {
      raster.read(sampling.window.row + row * sampling.row_step + inner, sampling.window.column,
                  values);
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (is_void(values[i]) || values[i] == no_data) continue;
        survey.add(values[i]);
        sums[i / step] += values[i];
        ++counts[i / step];
      }
    }
    const std::size_t first = grid.index(0, raster.is_south_up ? row : grid.rows - 1 - row);
    for (std::size_t i = 0; i < columns; ++i) {
      grid.heights[first + (raster.is_east_left ? columns - 1 - i : i)] =
          static_cast<float>(counts[i] > 0 ? sums[i] / counts[i] : kNoData);
    }
    progress.reach((row + 1.0) / grid.rows);
  }
  return grid;
}

// A value is `offset + unit * value` meters.
struct Scale {
  double unit = 1;
  double offset = 0;
};

Scale find_scale(const Raster& raster, const Survey& survey, const TerrainOptions& options,
                 Job& job) {
  std::optional<double> white = raster.white;
  if (raster.may_be_shades && !survey.is_whole && survey.lowest >= 0 && survey.highest <= 1) {
    job.assume("values that are all from 0 to 1 are shades instead (--height-range 0,1)");
    white = 1;
  }
  if (!white && !options.height_range) return {raster.unit, raster.offset};
  Vec2 range = options.height_range.value_or(Vec2{});
  if (!options.height_range) {
    // Hills of about that size can be driven over.
    const double side =
        std::max(raster.columns, raster.rows) * options.cell.value_or(raster.cell->x);
    range.y = std::clamp(std::round(side / 10), 1.0, 2000.0);
    job.assume(fmt::format("black is 0 m high and white {} m (--height-range)", range.y));
  }
  if (white) return {(range.y - range.x) / *white, range.x};
  const double span = survey.highest - survey.lowest;
  const double unit = span > 0 ? (range.y - range.x) / span : 0;
  return {unit, range.x - unit * survey.lowest};
}

}  // namespace

Heights read_heights(const Raster& raster, const Sampling& sampling, const TerrainOptions& options,
                     Job& job) {
  raster.check();
  Survey survey;
  Heights heights{read_values(raster, sampling, options.no_data, survey, job.progress())};
  if (survey.lowest > survey.highest) {
    job.refuse(options.crop ? "has no data within --crop" : "has no data in any sample");
  }
  const Scale scale = find_scale(raster, survey, options, job);
  const double stretch = options.scale * options.height_scale;
  const auto meters = [&](double value) { return (scale.offset + scale.unit * value) * stretch; };
  const double farthest =
      std::max(std::abs(meters(survey.lowest)), std::abs(meters(survey.highest)));
  if (!(farthest <= kMaxLevelHeight)) {
    job.refuse(fmt::format(
        "would reach from {:g} to {:g} m high, and the limit is {} m each way. `--height-scale "
        "{:g}` would fit; --no-data names a value that is no height",
        meters(survey.lowest), meters(survey.highest), kMaxLevelHeight,
        just_below(options.height_scale * kMaxLevelHeight / farthest)));
  }
  for (float& height : heights.grid.heights) height = static_cast<float>(meters(height));
  heights.step = std::abs(survey.step(raster) * scale.unit * stretch);
  return heights;
}

}  // namespace switchback::importer
