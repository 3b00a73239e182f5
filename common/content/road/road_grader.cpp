#include "common/content/road/road_grader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <unordered_map>

#include "common/core/assert.h"
#include "common/core/box.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

// Of the point on the center line that is nearest to a sample.
struct NearestRoadPoint {
  double distance = Box::kFar;
  double height = 0;
};

// Only the runs of samples that a road comes near are kept, so the cost follows its length.
constexpr std::size_t kRunSamples = 64;
using NearestByRun = std::unordered_map<std::size_t, std::array<NearestRoadPoint, kRunSamples>>;

// A road can come near the whole terrain, so it is graded in bands of this many rows.
constexpr int kBandRows = 128;

void update_nearest(const Vec3& from, const Vec3& to, Vec2 extra, double reach, int band_start,
                    const HeightGrid& grid, NearestByRun& nearest) {
  const Box bounds = Box{}.with(from).with(to).grown(reach + std::max(extra.x, extra.y));
  const Vec2 run = (to - from).xy();
  const int first_column = sample_near(bounds.min.x, grid.cell.x, grid.columns);
  const int last_column = sample_near(bounds.max.x, grid.cell.x, grid.columns);
  const int first_row = std::max(sample_near(bounds.min.y, grid.cell.y, grid.rows), band_start);
  const int last_row =
      std::min(sample_near(bounds.max.y, grid.cell.y, grid.rows), band_start + kBandRows - 1);
  for (int row = first_row; row <= last_row; ++row) {
    NearestRoadPoint* run_points = nullptr;
    for (int column = first_column; column <= last_column; ++column) {
      const std::size_t index = grid.index(column, row);
      if (run_points == nullptr || index % kRunSamples == 0)
        run_points = nearest[index / kRunSamples].data();
      const Vec2 offset = (grid.vertex(column, row) - from).xy();
      const double share = saturate(dot(offset, run) / dot(run, run));
      const double distance = length(offset - run * share) - mix(extra.x, extra.y, share);
      NearestRoadPoint& best = run_points[index % kRunSamples];
      if (distance < best.distance) best = {distance, mix(from.z, to.z, share)};
    }
  }
}

void grade_sample(std::size_t index, const NearestRoadPoint& nearest,
                  const RoadCrossSection& section, HeightGrid& grid) {
  const auto [distance, height] = nearest;
  if (distance >= section.reach) return;
  const double untouched = smoothstep((distance - section.level) / (section.reach - section.level));
  grid.heights[index] = static_cast<float>(mix(height, grid.heights[index], untouched));
  if (distance <= section.verge) grid.surfaces[index] = section.verge_surface;
  if (distance <= section.paved) grid.surfaces[index] = section.surface;
}

}  // namespace

void grade_road(std::span<const Vec3> center_line, const RoadCrossSection& section,
                HeightGrid& grid, std::span<const double> extra_widths) {
  SB_ASSERT(extra_widths.empty() || extra_widths.size() == center_line.size());
  SB_ASSERT(grid.surfaces.size() == grid.heights.size());
  for (int band_start = 0; band_start < grid.rows; band_start += kBandRows) {
    NearestByRun nearest;
    for (std::size_t i = 1; i < center_line.size(); ++i) {
      const Vec2 extra = extra_widths.empty() ? Vec2{} : Vec2{extra_widths[i - 1], extra_widths[i]};
      update_nearest(center_line[i - 1], center_line[i], extra, section.reach, band_start, grid,
                     nearest);
    }
    for (const auto& [number, run_points] : nearest) {
      for (std::size_t i = 0; i < kRunSamples; ++i) {
        grade_sample(number * kRunSamples + i, run_points[i], section, grid);
      }
    }
  }
}

}  // namespace switchback
