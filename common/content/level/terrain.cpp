// Bakes the [terrain] and [[patch]] tables of a level file.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include "common/content/image/color_encoding.h"
#include "common/content/image/png_reader.h"
#include "common/content/level/bake_steps.h"
#include "common/content/text/file_formats.h"
#include "common/content/text/text_file.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

// Which keys go with which source of heights.
std::vector<Problem> find_mismatches(const TerrainParams& terrain) {
  std::vector<Problem> problems;
  const auto refuse = [&](bool is_wrong, const char* key, const char* reason) {
    if (is_wrong) problems.push_back({std::string("terrain.") + key, reason});
  };
  refuse(terrain.seed && !terrain.generator, "seed", "needs a generator");
  refuse(terrain.height_range_m && !terrain.heightmap, "height_range_m", "needs a heightmap");
  refuse(terrain.packed && !terrain.heightmap, "packed", "needs a heightmap");
  refuse(terrain.slope_deg && (terrain.heightmap || terrain.generator), "slope_deg",
         "is only for a plane");
  refuse(terrain.height_m && (terrain.heightmap || terrain.generator), "height_m",
         "is only for a plane");
  if (terrain.generator) {
    refuse(terrain.heightmap.has_value(), "heightmap", "cannot go with a generator");
    refuse(terrain.size_m.has_value(), "size_m", "is set by the generator");
    refuse(terrain.cell_m.has_value(), "cell_m", "is set by the generator");
  } else if (terrain.heightmap) {
    refuse(!terrain.height_range_m, "height_range_m",
           "is missing; a heightmap needs the heights of black and white");
    refuse(!terrain.cell_m && !terrain.size_m, "cell_m",
           "is missing; a heightmap needs it or size_m");
    refuse(terrain.cell_m && terrain.size_m, "size_m",
           "and cell_m both size the heightmap; give one");
  } else {
    refuse(!terrain.size_m, "size_m", "is missing; give it, a heightmap or a generator");
  }
  return problems;
}

std::optional<Picture> read_picture(const std::string& level_path, const std::string& name,
                                    const char* key, std::vector<Problem>& problems) {
  try {
    refuse_other_formats(path_beside(level_path, name), FileRole::kPicture);
    return PngFile(path_beside(level_path, name)).read_all();
  } catch (const InputError& error) {
    problems.push_back({key, error.what()});
    return std::nullopt;
  }
}

// An unfilled grid, or one with no samples when it would pass a limit.
HeightGrid grid_of(Vec2 cells, Vec2 cell, const char* key, std::vector<Problem>& problems) {
  const Vec2 samples = cells + Vec2{1, 1};
  const Vec2 size{cells.x * cell.x, cells.y * cell.y};
  std::string reason;
  if (std::max(samples.x, samples.y) > kMaxGridSide || samples.x * samples.y > kMaxGridSamples) {
    reason = fmt::format("makes {} by {} samples, and the limit is {} on a side and {} in all",
                         samples.x, samples.y, kMaxGridSide, kMaxGridSamples);
  } else if (std::max(size.x, size.y) > kMaxLevelSize) {
    reason = fmt::format(
        "makes the level {:g} by {:g} m, and the limit is {} m; cells of {:g} m fit", size.x,
        size.y, kMaxLevelSize, std::floor(100 * kMaxLevelSize / std::max(cells.x, cells.y)) / 100);
  } else if (std::min(cell.x, cell.y) < 0.05) {
    reason = fmt::format("makes cells of {:g} by {:g} m, and the least is 0.05 m", cell.x, cell.y);
  } else {
    return {.columns = static_cast<int>(samples.x),
            .rows = static_cast<int>(samples.y),
            .cell = cell,
            .heights = std::vector<float>(static_cast<std::size_t>(samples.x * samples.y))};
  }
  problems.push_back({key, reason});
  return {};
}

template <class HeightAt>
void fill(HeightGrid& grid, const HeightAt& height_at) {
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      grid.heights[grid.index(column, row)] = static_cast<float>(height_at(column, row));
    }
  }
}

// A plane is one cell, unless the file or a surface map asks for more.
HeightGrid bake_plane(const TerrainParams& terrain, const std::optional<Picture>& surface_map,
                      std::vector<Problem>& problems) {
  const Vec2 size = terrain.size_m.value_or(Vec2{});
  Vec2 cells{1, 1};
  if (terrain.cell_m) {
    cells = {std::round(size.x / *terrain.cell_m), std::round(size.y / *terrain.cell_m)};
  } else if (surface_map) {
    cells = {surface_map->width() - 1.0, surface_map->height() - 1.0};
  }
  cells = {std::max(cells.x, 1.0), std::max(cells.y, 1.0)};
  HeightGrid grid =
      grid_of(cells, {size.x / cells.x, size.y / cells.y}, "terrain.cell_m", problems);
  const double slope = trig::tan(radians(terrain.slope_deg.value_or(0)));
  fill(grid, [&](int column, int row) {
    return terrain.height_m.value_or(0) + slope * grid.vertex(column, row).x;
  });
  return grid;
}

bool is_map_tile(const Picture& picture) {
  const ColorEncoding encoding =
      detect_color_encoding(picture.width(), picture.height(), [&](int row, std::span<int> colors) {
        int column = 0;
        for (int& color : colors) color = picture.packed(column++, row);
      });
  return encoding == ColorEncoding::kTerrainRgb || encoding == ColorEncoding::kTerrarium ||
         encoding == ColorEncoding::kBytes;
}

HeightGrid bake_heightmap(const TerrainParams& terrain, const Picture& picture,
                          std::vector<Problem>& problems) {
  const Vec2 cells{picture.width() - 1.0, picture.height() - 1.0};
  if (std::min(cells.x, cells.y) < 1) {
    problems.push_back({"terrain.heightmap", "must be at least 2 by 2 pixels"});
    return {};
  }
  if (!terrain.packed && picture.has_color() && is_map_tile(picture)) {
    problems.push_back({"terrain.heightmap",
                        "has heights coded in its colors, as a Terrarium or Terrain-RGB tile does; "
                        "make a level of it with switchback-import terrain, or set packed = true "
                        "if red, green and blue are one number"});
    return {};
  }
  const double side = terrain.cell_m.value_or(0);
  HeightGrid grid = terrain.size_m
                        ? grid_of(cells, {terrain.size_m->x / cells.x, terrain.size_m->y / cells.y},
                                  "terrain.size_m", problems)
                        : grid_of(cells, {side, side}, "terrain.cell_m", problems);
  const Vec2 range = terrain.height_range_m.value_or(Vec2{});
  fill(grid, [&](int column, int row) {
    const int y = grid.rows - 1 - row;
    return mix(range.x, range.y,
               terrain.packed ? picture.packed(column, y) / double{kMaxPackedHeight}
                              : picture.brightness(column, y));
  });
  return grid;
}

// The soft edge of a brush leaves colors that are far from every paint. Many such pixels mean that
// the file lacks a surface.
constexpr double kMaxColorDistance = 0.15;  // as a distance in RGB, each from 0 to 1
constexpr double kMaxUnmatchedShare = 0.1;

int pixel_for(int sample, int samples, int pixels) {
  return std::min(pixels - 1, sample * pixels / (samples - 1));
}

// The majority vote of Boyer and Moore: finds the commonest color, if one is over half of them.
struct MajorityColor {
  Vec3 color;
  std::size_t lead = 0;
  std::size_t total = 0;

  void add(const Vec3& candidate) {
    if (lead == 0) color = candidate;
    lead = color == candidate ? lead + 1 : lead - 1;
    ++total;
  }
};

// The distance from a patch's edge, which is negative inside it.
double distance_outside(const PatchParams& patch, Vec2 at) {
  const double radius = std::min({patch.corner_radius_m, patch.size_m.x / 2, patch.size_m.y / 2});
  const Vec2 beyond{std::abs(at.x - patch.center_m.x) - patch.size_m.x / 2 + radius,
                    std::abs(at.y - patch.center_m.y) - patch.size_m.y / 2 + radius};
  return length(Vec2{std::max(beyond.x, 0.0), std::max(beyond.y, 0.0)}) - radius;
}

// Returns whether the patch holds any sample.
bool apply_patch(const PatchParams& patch, std::optional<std::uint8_t> surface, HeightGrid& grid) {
  constexpr double kRounding = 1e-9;
  const double reach = patch.size_m.y / 2 + patch.bank_m + kRounding;
  bool holds_sample = false;
  for (int row = 0; row < grid.rows; ++row) {
    if (std::abs(grid.vertex(0, row).y - patch.center_m.y) > reach) continue;
    for (int column = 0; column < grid.columns; ++column) {
      const double outside = distance_outside(patch, grid.vertex(column, row).xy());
      const std::size_t index = grid.index(column, row);
      if (outside <= kRounding) {
        holds_sample = true;
        grid.heights[index] += static_cast<float>(patch.raise_m);
        if (surface) grid.surfaces[index] = *surface;
      } else if (outside < patch.bank_m) {
        grid.heights[index] +=
            static_cast<float>(patch.raise_m * smoothstep(1 - outside / patch.bank_m));
      }
    }
  }
  return holds_sample;
}

std::string hex_color(const Vec3& color) {
  return fmt::format("#{:02x}{:02x}{:02x}", std::lround(color.x * 255), std::lround(color.y * 255),
                     std::lround(color.z * 255));
}

// Stretches the map over the grid. Each opaque pixel gives the surface whose paint is nearest.
void paint_from_map(const Picture& map, const SurfaceTable& surfaces, HeightGrid& grid,
                    std::vector<Problem>& problems) {
  grid.surfaces.resize(grid.heights.size());
  MajorityColor unmatched;
  for (int row = 0; row < grid.rows; ++row) {
    const int y = pixel_for(grid.rows - 1 - row, grid.rows, map.height());
    for (int column = 0; column < grid.columns; ++column) {
      const int x = pixel_for(column, grid.columns, map.width());
      if (map.opacity(x, y) < 0.5) continue;
      const Vec3 color = map.color(x, y);
      const SurfaceMapColor nearest = std::ranges::min(
          surfaces.map_colors(), {},
          [&](const SurfaceMapColor& paint) { return length_squared(paint.color - color); });
      grid.surfaces[grid.index(column, row)] = nearest.surface;
      if (distance(nearest.color, color) > kMaxColorDistance) unmatched.add(color);
    }
  }
  const double share =
      static_cast<double>(unmatched.total) / static_cast<double>(grid.heights.size());
  if (share > kMaxUnmatchedShare) {
    problems.push_back(
        {"terrain.surface_map",
         fmt::format("{0:.0f}% of it has colors that stand for no surface, such as {1}; give a "
                     "[surface.NAME] table paint = \"{1}\"",
                     100 * share, hex_color(unmatched.color))});
  }
}

void apply_patches(std::span<const PatchParams> patches, const SurfaceTable& surfaces,
                   HeightGrid& grid, std::vector<Problem>& problems) {
  for (std::size_t i = 0; i < patches.size(); ++i) {
    const PatchParams& patch = patches[i];
    const std::string key = fmt::format("patch[{}]", i);
    std::optional<std::uint8_t> surface;
    if (patch.surface) {
      surface = surfaces.index_of(*patch.surface, key + ".surface", problems);
      grid.surfaces.resize(grid.heights.size());
    }
    if (!apply_patch(patch, surface, grid)) {
      problems.push_back({key,
                          "holds no sample of the terrain; move it onto the terrain, or "
                          "give the terrain a smaller cell_m"});
    }
  }
}

}  // namespace

Level bake_terrain(const LevelFile& file, const std::string& level_path,
                   const SurfaceTable& surfaces, std::vector<Problem>& problems) {
  const TerrainParams& terrain = file.terrain;
  const std::vector<Problem> mismatches = find_mismatches(terrain);
  problems.insert(problems.end(), mismatches.begin(), mismatches.end());
  if (!mismatches.empty()) return {};

  std::optional<Picture> map;
  const auto read_map = [&] {
    if (!terrain.surface_map) return;
    map = read_picture(level_path, *terrain.surface_map, "terrain.surface_map", problems);
  };
  if (!terrain.heightmap) read_map();
  Level level;
  if (terrain.generator) {
    level = generate_valley(terrain.seed.value_or(1), surfaces, problems);
  } else if (!terrain.heightmap) {
    level.terrain = bake_plane(terrain, map, problems);
  } else if (auto picture =
                 read_picture(level_path, *terrain.heightmap, "terrain.heightmap", problems)) {
    level.terrain = bake_heightmap(terrain, *picture, problems);
  }
  // Only now, so that two pictures of up to 134 MB are never in memory together.
  if (terrain.heightmap) read_map();
  if (level.terrain.heights.empty()) return level;

  if (map) paint_from_map(*map, surfaces, level.terrain, problems);
  apply_patches(file.patches, surfaces, level.terrain, problems);
  if (std::ranges::any_of(level.terrain.heights,
                          [](float height) { return std::abs(height) > kMaxLevelHeight; })) {
    problems.push_back({"terrain", fmt::format("is over {} m high or deep", kMaxLevelHeight)});
  }
  return level;
}

}  // namespace switchback
