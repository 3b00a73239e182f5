// Which of a file's samples make the level, and how far apart they lie.
#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <utility>

#include "common/core/assert.h"
#include "common/level/height_grid.h"
#include "server/tools/import/terrain/heights.h"
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

constexpr double kMinCell = 0.05;
constexpr double kMinLevelSize = 1;

SampleGrid sample_grid_of(const Raster& raster, const TerrainOptions& options) {
  const Window window = options.crop.value_or(Window{0, 0, raster.columns, raster.rows});
  const int across = std::min(options.step, window.columns / 2);
  const int down = std::min(options.step, window.rows / 2);
  const auto [cell, skew] =
      options.cell ? Spacing{{*options.cell, *options.cell}} : raster.spacing_in(window);
  return {window,
          across,
          down,
          window.columns / across,
          window.rows / down,
          Vec2{cell.x * across, cell.y * down} * options.scale,
          skew * down / across};
}

double longer(Vec2 sides) { return std::max(sides.x, sides.y); }
double shorter(Vec2 sides) { return std::min(sides.x, sides.y); }

bool has_too_many_samples(const SampleGrid& samples) {
  return std::max(samples.level_columns(), samples.rows) > kMaxGridSide ||
         std::cmp_greater(std::int64_t{samples.level_columns()} * samples.rows, kMaxGridSamples);
}

// Empty when there is nothing wrong.
std::string limit_violation(const SampleGrid& samples) {
  const Vec2 size = samples.size();
  if (longer(size) > kMaxLevelSize) {
    return fmt::format("would be {:.0f} by {:.0f} m, and a level is at most {} m across", size.x,
                       size.y, kMaxLevelSize);
  }
  if (has_too_many_samples(samples)) {
    return fmt::format("has {} by {} samples, and a level has at most {} on a side and {} in all",
                       samples.level_columns(), samples.rows, kMaxGridSide, kMaxGridSamples);
  }
  // A size is written to four decimals, which must not take a cell below the least.
  const bool is_fine =
      shorter(samples.cell) < kMinCell + 1e-4 && samples.cell != Vec2{kMinCell, kMinCell};
  if (is_fine || shorter(size) < kMinLevelSize) {
    return fmt::format("would be {:g} by {:g} m in cells of {:g} m, and the least are {} and {} m",
                       size.x, size.y, shorter(samples.cell), kMinLevelSize, kMinCell);
  }
  return "";
}

// The largest part around the middle that fits.
Window middle_crop(const Raster& raster, TerrainOptions options) {
  const SampleGrid now = sample_grid_of(raster, options);
  const auto max_count = [](int count, double cell) {
    return std::min(
        {std::floor(kMaxLevelSize / cell) + 1, std::sqrt(kMaxGridSamples), 1.0 * count});
  };
  // Skewed rows take more room, and the smaller part may have another scale.
  Vec2 kept{max_count(now.columns, now.cell.x), max_count(now.rows, now.cell.y)};
  for (;; kept = kept * 0.98) {
    const int columns = std::max(static_cast<int>(kept.x), 2) * now.column_step;
    const int rows = std::max(static_cast<int>(kept.y), 2) * now.row_step;
    const Window crop{now.window.column + (now.window.columns - columns) / 2,
                      now.window.row + (now.window.rows - rows) / 2, columns, rows};
    options.crop = crop;
    if (longer(kept) < 3 || limit_violation(sample_grid_of(raster, options)).empty()) return crop;
  }
}

// Each suggested option is checked before it is offered.
std::string advice_for(const Raster& raster, const TerrainOptions& options) {
  std::string advice;
  const auto offer = [&](const TerrainOptions& tried, const std::string& words,
                         const char* effect) {
    if (!limit_violation(sample_grid_of(raster, tried)).empty()) return false;
    advice += fmt::format("{} `{}` {}", advice.empty() ? "." : ";", words, effect);
    return true;
  };
  TerrainOptions cropped = options;
  const Window crop = cropped.crop.emplace(middle_crop(raster, options));
  offer(cropped, fmt::format("--crop {},{},{},{}", crop.column, crop.row, crop.columns, crop.rows),
        "keeps its middle as it is");
  TerrainOptions thinned = options;
  while (thinned.step < kMaxStep && has_too_many_samples(sample_grid_of(raster, thinned)))
    ++thinned.step;
  const std::string step = fmt::format("--step {}", thinned.step);
  if (offer(thinned, step, "averages the samples")) return advice;

  const std::string also = thinned.step == options.step ? "" : " " + step;
  const SampleGrid now = sample_grid_of(raster, thinned);
  const bool is_large = longer(now.size()) > kMaxLevelSize;
  TerrainOptions scaled = thinned;
  scaled.scale = round_down_two_digits(
      options.scale * (is_large ? kMaxLevelSize / longer(now.size()) : 2 / shorter(now.cell)));
  offer(scaled, fmt::format("--scale {:g}{}", scaled.scale, also),
        "keeps all of it, with the same slopes");
  // Another spacing than a file's own would change its slopes and its shape.
  if (options.cell) {
    TerrainOptions spaced = thinned;
    const double widest =
        kMaxLevelSize / options.scale / (std::max(now.window.columns, now.window.rows) - 1);
    spaced.cell = round_down_two_digits(is_large ? widest : std::min(widest, 2 / options.scale));
    offer(spaced, fmt::format("--cell {:g}{}", *spaced.cell, also), "changes only the spacing");
  }
  return advice;
}

}  // namespace

SampleGrid plan_sample_grid(const Raster& raster, const TerrainOptions& options,
                            const ImportJob& job) {
  SB_ASSERT(raster.spacing_in || options.cell);
  checked_window(raster, options, job);
  const SampleGrid samples = sample_grid_of(raster, options);
  if (const std::string fault = limit_violation(samples); !fault.empty()) {
    job.refuse(fault + advice_for(raster, options));
  }
  return samples;
}

}  // namespace switchback::importer
