#include "common/content/level/terrain_edits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include "common/core/scalar.h"

namespace switchback {
namespace {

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

}  // namespace

void paint_from_map(const Picture& map, const SurfaceTable& surfaces, HeightGrid& grid,
                    std::vector<Problem>& problems) {
  grid.surfaces.resize(grid.heights.size());
  MajorityColor far;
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
      if (distance(nearest.color, color) > kMaxColorDistance) far.add(color);
    }
  }
  const double share = static_cast<double>(far.total) / static_cast<double>(grid.heights.size());
  if (share > kMaxUnmatchedShare) {
    problems.push_back(
        {"terrain.surface_map",
         fmt::format("{0:.0f}% of it has colors that stand for no surface, such as {1}; give a "
                     "[surface.NAME] table paint = \"{1}\"",
                     100 * share, hex_color(far.color))});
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

}  // namespace switchback
