#include "server/tools/import/terrain/heights.h"

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

// The user's no-data value, which the file may hold as a float, or one that files use without
// declaring it.
bool is_no_data(double value, std::optional<double> no_data) {
  return !(std::abs(value) < 1e9) || value == -9999 || value == -99999 || value == -32767 ||
         value == -32768 ||
         (no_data && (value == *no_data || value == static_cast<float>(*no_data)));
}

// What the values of a file have in common.
struct ValueSummary {
  double lowest = 1e9;
  double highest = -1e9;
  double next_lowest = 1e9;  // these two are the nearest distinct values
  double next_highest = -1e9;
  bool is_whole = true;
  bool is_doubled_byte = true;  // these two are ways to save 8 bits as 16
  bool is_shifted_byte = true;

  void add(double value) {
    if (value != lowest) next_lowest = std::min(next_lowest, std::max(lowest, value));
    if (value != highest) next_highest = std::max(next_highest, std::min(highest, value));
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

HeightGrid read_values(const Raster& raster, const SampleGrid& samples,
                       std::optional<double> no_data, ValueSummary& summary, Progress& progress) {
  HeightGrid grid{.columns = samples.columns, .rows = samples.rows, .cell = samples.cell};
  grid.heights.resize(grid.index(0, grid.rows));
  const auto columns = static_cast<std::size_t>(grid.columns);
  const auto step = static_cast<std::size_t>(samples.column_step);
  std::vector<double> values(columns * step);
  for (int row = 0; row < grid.rows; ++row) {
    std::vector<double> sums(columns);
    std::vector<double> counts(columns);
    for (int inner = 0; inner < samples.row_step; ++inner) {
      raster.read(samples.window.row + row * samples.row_step + inner, samples.window.column,
                  values);
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (is_no_data(values[i], no_data)) continue;
        summary.add(values[i]);
        sums[i / step] += values[i];
        ++counts[i / step];
      }
    }
    const std::size_t first = grid.index(0, raster.is_south_up ? row : grid.rows - 1 - row);
    for (std::size_t i = 0; i < columns; ++i) {
      grid.heights[first + (raster.is_east_left ? columns - 1 - i : i)] =
          static_cast<float>(counts[i] > 0 ? sums[i] / counts[i] : kNoData);
    }
    progress.set_fraction((row + 1.0) / grid.rows);
  }
  return grid;
}

// A value is `offset + unit * value` meters.
struct HeightScale {
  double unit = 1;
  double offset = 0;
};

HeightScale find_scale(const Raster& raster, const ValueSummary& summary,
                       const TerrainOptions& options, ImportJob& job) {
  std::optional<double> white = raster.white;
  if (raster.may_be_normalized && !summary.is_whole && summary.lowest >= 0 &&
      summary.highest <= 1) {
    job.assume("values that are all from 0 to 1 are shades instead (--height-range 0,1)");
    white = 1;
  }
  if (!white && !options.height_range) return {raster.unit, raster.offset};
  Vec2 range = options.height_range.value_or(Vec2{});
  if (!options.height_range) {
    // Hills of about that size can be driven over.
    const double side = std::max(raster.columns, raster.rows) * options.cell.value_or(1);
    range.y = std::clamp(std::round(side / 10), 1.0, 2000.0);
    job.assume(fmt::format("black is 0 m high and white {} m (--height-range)", range.y));
  }
  if (white) return {(range.y - range.x) / *white, range.x};
  const double span = summary.highest - summary.lowest;
  const double unit = span > 0 ? (range.y - range.x) / span : 0;
  if (raster.unit < 0) return {-unit, range.x + unit * summary.highest};  // they are depths
  return {unit, range.x - unit * summary.lowest};
}

// For heights past the limit: the likeliest cause, and the option that sets it right.
std::string height_advice(const Raster& raster, const ValueSummary& summary,
                          const HeightScale& scale, const TerrainOptions& options) {
  const auto reach = [&](double low, double high) {
    return std::max(std::abs(scale.offset + scale.unit * low),
                    std::abs(scale.offset + scale.unit * high));
  };
  const double farthest = reach(summary.lowest, summary.highest);
  const double room = kMaxLevelHeight / options.scale;
  std::string shrink = fmt::format("`--height-scale {:g}` would fit, with gentler slopes",
                                   round_down_two_digits(room / farthest));
  if (farthest <= kMaxLevelHeight || options.height_range) return shrink;
  // A no-data value lies farther from the other values than they do from each other.
  const auto is_no_data_marker = [&](double gap, double low, double high) {
    return !options.no_data && low <= high && gap > high - low && reach(low, high) <= room;
  };
  constexpr std::string_view kNoDataAdvice =
      "`--no-data {}` makes holes of a value far from all others";
  if (is_no_data_marker(summary.highest - summary.next_highest, summary.lowest,
                        summary.next_highest)) {
    return fmt::format(kNoDataAdvice, summary.highest);
  }
  if (is_no_data_marker(summary.next_lowest - summary.lowest, summary.next_lowest,
                        summary.highest)) {
    return fmt::format(kNoDataAdvice, summary.lowest);
  }
  if (raster.is_color_coded && options.encoding != Encoding::kGuess) {
    return "Its colors may have another encoding, which `--encoding guess` finds";
  }
  std::string advice;
  for (const auto& [name, unit] :
       {std::pair{"feet", kFoot}, {"centimeters", 0.01}, {"millimeters", 0.001}}) {
    if (raster.is_color_coded || farthest * unit > room) continue;
    advice += fmt::format("`--height-scale {:g}` is right if they are in {}; ", unit, name);
  }
  return advice + shrink;
}

}  // namespace

Heights read_heights(const Raster& raster, const SampleGrid& samples, const TerrainOptions& options,
                     ImportJob& job) {
  raster.check();
  ValueSummary summary;
  Heights heights{read_values(raster, samples, options.no_data, summary, job.progress())};
  if (summary.lowest > summary.highest) {
    job.refuse(options.crop ? "has no data within --crop" : "has no data in any sample");
  }
  const HeightScale scale = find_scale(raster, summary, options, job);
  const double stretch = options.scale * options.height_scale.value_or(1);
  const auto meters = [&](double value) { return (scale.offset + scale.unit * value) * stretch; };
  const double farthest =
      std::max(std::abs(meters(summary.lowest)), std::abs(meters(summary.highest)));
  if (!(farthest <= kMaxLevelHeight)) {
    const auto [low, high] = std::minmax({meters(summary.lowest), meters(summary.highest)});
    job.refuse(
        fmt::format("would reach from {:g} to {:g} m high, and the limit is {} m each way. {}", low,
                    high, kMaxLevelHeight, height_advice(raster, summary, scale, options)));
  }
  for (float& height : heights.grid.heights) height = static_cast<float>(meters(height));
  heights.step = std::abs(summary.step(raster) * scale.unit * stretch);
  return heights;
}

}  // namespace switchback::importer
