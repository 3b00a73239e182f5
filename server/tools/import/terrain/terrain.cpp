// switchback-import terrain: a file of heights becomes ground to drive on.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/core/text.h"
#include "server/tools/import/job/heightmap.h"
#include "server/tools/import/job/subcommand.h"
#include "server/tools/import/terrain/height_filters.h"
#include "server/tools/import/terrain/heights.h"
#include "server/tools/import/terrain/spawns.h"

namespace switchback::importer {
namespace {

// Gives the options a cell if the file has no place on a map.
void assume_cell_size(const Raster& raster, TerrainOptions& options, ImportJob& job) {
  if (raster.spacing_in) return;
  if (!options.cell) {
    options.cell = raster.is_color_coded ? 10 : 1;  // the first is that of tiles at zoom level 14
    job.assume(fmt::format("its samples are {} m apart (--cell)", *options.cell));
  }
  job.assume("north is at the top, and the middle is the origin");
}

// Returns which samples were filled in.
std::vector<bool> repair_heights(const TerrainOptions& options, Heights& heights, ImportJob& job) {
  HeightGrid& grid = heights.grid;
  std::vector<bool> is_filled(grid.heights.size());
  for (std::size_t i = 0; i < is_filled.size(); ++i) is_filled[i] = std::isnan(grid.heights[i]);
  if (const auto count = std::count(is_filled.begin(), is_filled.end(), true); count > 0) {
    job.assume(fmt::format("{} of {} samples have no data, and are filled from those around them",
                           count, is_filled.size()));
    job.progress().start("filling holes");
    fill_nodata(grid);
  }
  constexpr double kNegligibleSlope = 0.01;
  if (!options.keep_steps && heights.step > kNegligibleSlope * std::min(grid.cell.x, grid.cell.y)) {
    job.assume(fmt::format(
        "its steps of {:.3g} m are from rounding, so heights may move by half that (--keep-steps)",
        heights.step));
    job.progress().start("smoothing terraces");
    smooth_terraces(grid, heights.step, job.progress());
  }
  return is_filled;
}

// The middle of the samples that are kept is the level's origin.
void write_georeference(const char* name, const SampleToMap& to_map, const Raster& raster,
                        const SampleGrid& samples, TomlWriter& level) {
  if (!to_map) return;
  const Vec2 kept{1.0 * samples.columns * samples.column_step,
                  1.0 * samples.rows * samples.row_step};
  const Vec2 middle = Vec2{samples.window.column - 0.5, samples.window.row - 0.5} + kept * 0.5;
  const auto change_over = [&](Vec2 run) -> std::optional<Vec2> {
    const auto from = to_map(middle - run * 0.5);
    const auto to = to_map(middle + run * 0.5);
    return from && to ? std::optional(*to - *from) : std::nullopt;
  };
  const auto origin = to_map(middle);
  const auto across = change_over({1, 0});
  const auto down = change_over({0, 1});
  if (!origin || !across || !down || !std::isnormal(cross(*across, *down))) return;
  const Vec2 across_m{samples.cell.x / samples.column_step * (raster.is_east_left ? -1 : 1), 0};
  const Vec2 down_m = Vec2{samples.skew * samples.cell.x, samples.cell.y} *
                      ((raster.is_south_up ? 1.0 : -1.0) / samples.row_step);
  const double inverse = 1 / cross(*across, *down);
  const MapTransform transform{*origin, (across_m * down->y - down_m * across->y) * inverse,
                               (down_m * across->x - across_m * down->x) * inverse};
  if (length(transform.origin) + length(transform.first_step) + length(transform.second_step) >
      kMaxMapNumber)
    return;
  level.table("georeference", name);
  level.exact_point("origin", transform.origin);
  level.exact_point("first_step_m", transform.first_step);
  level.exact_point("second_step_m", transform.second_step);
}

void import_terrain(TerrainOptions options, ImportJob& job) {
  const Raster raster = open_raster(options, job);
  assume_cell_size(raster, options, job);
  const SampleGrid samples = plan_sample_grid(raster, options, job);
  job.progress().start(fmt::format("reading {} by {} samples of {}", samples.window.columns,
                                   samples.window.rows, job.source()));
  Heights heights = read_heights(raster, samples, options, job);
  if (samples.skew != 0) {
    job.assume("its map is skewed here, so its rows are slid to their places on the ground");
    heights.grid = skew_corrected(heights.grid, samples.skew, samples.level_columns());
  }
  const std::vector<bool> is_filled = repair_heights(options, heights, job);
  const std::vector<SpawnPoint> spawns = find_terrain_spawns(heights.grid, is_filled, job);
  write_terrain(heights.grid, job);
  write_georeference("degrees", raster.degrees_at, raster, samples, job.toml());
  write_georeference("map", raster.map_at, raster, samples, job.toml());
  job.toml().spawns(spawns);
}

// `form` shows what is expected, such as "WxH".
std::vector<std::string_view> split(std::string_view text, std::string_view marks,
                                    std::size_t count, std::string_view form) {
  std::vector<std::string_view> parts;
  for (std::size_t from = 0; from <= text.size();) {
    const std::size_t to = std::min(text.find_first_of(marks, from), text.size());
    parts.push_back(trimmed(text.substr(from, to - from)));
    from = to + 1;
  }
  if (parts.size() == count) return parts;
  throw InputError(fmt::format("expected {}, not {}", form, in_quotes(text)));
}

int parse_samples(std::string_view text, std::int64_t least) {
  return static_cast<int>(parse_number(text, least, std::int64_t{kMaxRasterSide}));
}

void add_format_options(CommandLine& command, TerrainOptions& options) {
  command.choice("--encoding", options.encoding,
                 {{"guess", Encoding::kGuess},
                  {"gray", Encoding::kGray},
                  {"terrain-rgb", Encoding::kTerrainRgb},
                  {"terrarium", Encoding::kTerrarium}},
                 "How a picture holds heights");
  const auto read_size = [&](const std::string& text) {
    const auto parts = split(text, "xX", 2, "WxH");
    options.size = {0, 0, parse_samples(parts[0], 2), parse_samples(parts[1], 2)};
  };
  command
      .custom("--size", read_size,
              "The width and height of a raw file, in samples; by default it is square")
      .value_name("WxH");
  command.choice("--bits", options.bits, {{"8", 8}, {"16", 16}, {"32", 32}},
                 "Bits in each sample of a raw file; 32 means floats. The default is 16, except "
                 "for .r8 and .r32");
  command.choice(
      "--byte-order", options.byte_order,
      {{"guess", ByteOrder::kGuess}, {"little", ByteOrder::kLittle}, {"big", ByteOrder::kBig}},
      "The byte order of a raw file");
  command.number("--no-data", options.no_data, -1e9, 1e9,
                 "A stored value that marks a sample with no data");
}

void add_size_options(CommandLine& command, TerrainOptions& options) {
  command
      .number("--cell", options.cell, 1e-6, 1e6,
              "The distance between samples, in place of the one that the file gives")
      .value_name("METERS");
  const auto read_crop = [&](const std::string& text) {
    const auto parts = split(text, ",", 4, "COLUMN,ROW,W,H");
    options.crop = {parse_samples(parts[0], 0), parse_samples(parts[1], 0),
                    parse_samples(parts[2], 2), parse_samples(parts[3], 2)};
  };
  command.custom("--crop", read_crop, "The samples to keep, counted from 0 at the top left")
      .value_name("COLUMN,ROW,W,H");
  command.number("--step", options.step, 1, kMaxStep, "Averages each N by N samples into one");
  command.number("--scale", options.scale, 1e-9, 1e6, "Multiplies distances and heights");
  const auto read_range = [&](const std::string& text) {
    const auto parts = split(text, ",", 2, "LOW,HIGH");
    options.height_range = {parse_number(parts[0], -1e6, 1e6), parse_number(parts[1], -1e6, 1e6)};
  };
  command
      .custom("--height-range", read_range,
              "The heights in meters of a picture's black and white, or of any other file's lowest "
              "and highest samples")
      .value_name("LOW,HIGH");
  command.number("--height-scale", options.height_scale, 0, 1e6, "Multiplies heights alone");
  command.flag("--keep-steps", options.keep_steps,
               "Does not smooth the terraces that rounded heights make");
}

}  // namespace

Import add_terrain_options(CommandLine& command) {
  const auto options = std::make_shared<TerrainOptions>();
  add_format_options(command, *options);
  add_size_options(command, *options);
  return [options](ImportJob& job) { import_terrain(*options, job); };
}

}  // namespace switchback::importer
