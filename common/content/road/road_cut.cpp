#include "common/content/road/road_cut.h"

#include <algorithm>
#include <cmath>

#include "common/content/road/road_grader.h"
#include "common/core/box.h"

namespace switchback {
namespace {

constexpr double kCutDepth =
    0.4;  // m, so that coarser terrain in the distance stays under the road
constexpr double kCutSlope = 0.5;

// The samples around one section.
struct CutArea {
  double left = 0;  // the edges of the strip, from its middle
  double right = 0;
  double margin = 0;  // within which a sample's cell may touch the strip
  double bank = 0;    // beyond that
  int first_column = 0;
  int last_column = 0;
  int first_row = 0;
  int last_row = 0;

  CutArea(const RoadLayout& road, const RoadSection& section, const HeightGrid& grid)
      : left(section.station.width / 2 + section.sides[0].end),
        right(section.station.width / 2 + section.sides[1].end),
        margin(length(grid.cell)),
        bank(road.params->bank_m) {
    const Box bounds = Box{}
                           .with(section.point(0, section.sides[0].end))
                           .with(section.point(1, section.sides[1].end))
                           .grown(road.spacing + margin + bank);
    first_column = sample_near(bounds.min.x, grid.cell.x, grid.columns);
    last_column = sample_near(bounds.max.x, grid.cell.x, grid.columns);
    first_row = sample_near(bounds.min.y, grid.cell.y, grid.rows);
    last_row = sample_near(bounds.max.y, grid.cell.y, grid.rows);
  }
};

// The highest that the ground may be at a place. Beside the strip it rises ever more steeply, to no
// limit at the end of the bank.
double ceiling_at(Vec2 at, const RoadSection& section, const CutArea& area, double spacing) {
  const Vec2 away = at - section.station.at;
  const double ahead = dot(away, section.station.ahead);
  const double to_left = cross(section.station.ahead, away);
  const double within = std::clamp(to_left, -area.right, area.left);
  const double leg = spacing * std::max(1 - within * section.curvature, 1.0) / 2;
  const double beyond =
      std::max(length(Vec2{ahead - clamp_abs(ahead, leg), to_left - within}) - area.margin, 0.0);
  if (beyond > 0 && beyond >= area.bank) return Box::kFar;
  const double road = std::min(section.height_at(within - area.margin / 2),
                               section.height_at(within + area.margin / 2)) +
                      section.grade * clamp_abs(ahead, leg + area.margin);
  return road - kCutDepth + (beyond > 0 ? kCutSlope * beyond / (1 - beyond / area.bank) : 0);
}

}  // namespace

double cost_of_cut(const RoadLayout& road, const HeightGrid& grid) {
  double samples = 0;
  for (const RoadSection& section : road.sections) {
    const CutArea area(road, section, grid);
    samples += (area.last_column - area.first_column + 1.0) * (area.last_row - area.first_row + 1);
  }
  return samples;
}

void cut_under(const RoadLayout& road, HeightGrid& grid) {
  for (const RoadSection& section : road.sections) {
    const CutArea area(road, section, grid);
    for (int row = area.first_row; row <= area.last_row; ++row) {
      for (int column = area.first_column; column <= area.last_column; ++column) {
        const Vec3 sample = grid.vertex(column, row);
        const double ceiling = ceiling_at(sample.xy(), section, area, road.spacing);
        if (ceiling < sample.z)
          grid.heights[grid.index(column, row)] =
              static_cast<float>(std::max(ceiling, -kMaxLevelHeight));
      }
    }
  }
}

}  // namespace switchback
