#include "common/content/level/earthworks.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "common/core/box.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

// Of the point on the center line that is nearest to a sample.
struct Nearest {
  double distance = 0;
  double height = 0;
};

int sample_near(double coordinate, double cell, int count) {
  return std::clamp(static_cast<int>(std::lround(coordinate / cell + 0.5 * (count - 1))), 0,
                    count - 1);
}

void note_segment(const Vec3& from, const Vec3& to, double reach, const HeightGrid& grid,
                  std::vector<Nearest>& nearest) {
  const Box bounds = Box{}.with(from).with(to).grown(reach);
  const Vec2 run = (to - from).xy();
  const int first_column = sample_near(bounds.min.x, grid.cell.x, grid.columns);
  const int last_column = sample_near(bounds.max.x, grid.cell.x, grid.columns);
  const int last_row = sample_near(bounds.max.y, grid.cell.y, grid.rows);
  for (int row = sample_near(bounds.min.y, grid.cell.y, grid.rows); row <= last_row; ++row) {
    for (int column = first_column; column <= last_column; ++column) {
      const Vec2 offset = (grid.vertex(column, row) - from).xy();
      const double share = saturate(dot(offset, run) / dot(run, run));
      const double distance = length(offset - run * share);
      Nearest& best = nearest[grid.index(column, row)];
      if (distance < best.distance) best = {distance, mix(from.z, to.z, share)};
    }
  }
}

}  // namespace

void lay_road(std::span<const Vec3> center_line, const RoadSection& section, HeightGrid& grid) {
  std::vector<Nearest> nearest(grid.heights.size(), {section.reach, 0});
  for (std::size_t i = 1; i < center_line.size(); ++i) {
    note_segment(center_line[i - 1], center_line[i], section.reach, grid, nearest);
  }
  for (std::size_t i = 0; i < nearest.size(); ++i) {
    const auto [distance, height] = nearest[i];
    if (distance >= section.reach) continue;
    const double untouched =
        smoothstep((distance - section.level) / (section.reach - section.level));
    grid.heights[i] = static_cast<float>(mix(height, grid.heights[i], untouched));
    if (distance <= section.paved) grid.surfaces[i] = section.surface;
  }
}

}  // namespace switchback
