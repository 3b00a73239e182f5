#include "client/desktop/terrain/terrain_maps.h"

#include <glm/gtc/noise.hpp>
#include <utility>

#include "client/visuals/mesh_builder.h"
#include "common/core/scalar.h"
#include "common/level/surface_look.h"

namespace switchback::desktop {
namespace {

constexpr double kRisePerCell = 0.6;  // of `edge_distance`, across a straight edge

Texel texel_of(const Vec3& components, double alpha) {
  const Color color = color_of(components);
  return {color.red, color.green, color.blue, color_of({alpha, 0, 0}).red};
}

std::size_t clamped_index(const HeightGrid& grid, int column, int row) {
  return grid.index(std::clamp(column, 0, grid.columns - 1), std::clamp(row, 0, grid.rows - 1));
}

std::uint8_t surface_of(const HeightGrid& grid, int column, int row) {
  return grid.surfaces.empty() ? 0 : grid.surfaces[clamped_index(grid, column, row)];
}

// The first and the last sample along one axis of a range in meters, with a margin of one cell.
std::pair<int, int> samples_around(double from, double to, double cell, int count) {
  const auto sample = [&](double cells) {
    return static_cast<int>(std::clamp(cells + 0.5 * (count - 1), 0.0, count - 1.0));
  };
  return {sample(from / cell - 1), sample(to / cell + 2)};
}

// The blurred share of a sample's own surface is a half on that surface's edge, and grows about
// in step with the distance from it.
double edge_distance(const HeightGrid& grid, int column, int row) {
  constexpr std::array kBlur{0.11, 0.24, 0.30, 0.24, 0.11};
  const std::uint8_t own = surface_of(grid, column, row);
  double share = 0;
  for (std::size_t north = 0; north < kBlur.size(); ++north) {
    for (std::size_t east = 0; east < kBlur.size(); ++east) {
      const std::uint8_t other =
          surface_of(grid, column + static_cast<int>(east) - 2, row + static_cast<int>(north) - 2);
      if (other == own) share += kBlur[north] * kBlur[east];
    }
  }
  return 2 * std::abs(share - 0.5);
}

// Meters from each sample to the nearest route's edge, negative on the route. Samples that no route
// comes near keep a large value.
std::vector<float> route_edge_distances(const Level& level) {
  const HeightGrid& grid = level.terrain;
  std::vector<float> distances(grid.heights.size(), kMaxLevelSize);
  std::int64_t visits_left = 20'000'000;  // so that no level's routes take long
  const auto add_leg = [&](Vec2 from, Vec2 to, double half_width) {
    const Vec3 start{from.x, from.y, 0};
    const Vec3 span = Vec3{to.x, to.y, 0} - start;
    const Box reach = Box{}.with(start).with(start + span).grown(half_width);
    const auto [west, east] = samples_around(reach.min.x, reach.max.x, grid.cell.x, grid.columns);
    const auto [south, north] = samples_around(reach.min.y, reach.max.y, grid.cell.y, grid.rows);
    for (int row = south; row <= north && visits_left > 0; ++row) {
      for (int column = west; column <= east; ++column, --visits_left) {
        const Vec2 offset = grid.vertex(column, row).xy() - from;
        const double along = saturate(dot(offset, span.xy()) / (length_squared(span) + 1e-9));
        float& nearest = distances[grid.index(column, row)];
        nearest =
            std::min(nearest, static_cast<float>(length(offset - span.xy() * along) - half_width));
      }
    }
  };
  for (const Route& route : level.routes) {
    const std::vector<Vec2>& points = route.points;
    for (std::size_t leg = 0; leg < points.size() - (route.closed ? 0 : 1); ++leg) {
      add_leg(points[leg], points[(leg + 1) % points.size()], route.width_at(leg) / 2);
    }
  }
  return distances;
}

Vec3 smooth_normal(const HeightGrid& grid, int column, int row) {
  const Vec3 east = grid.vertex(std::min(column + 1, grid.columns - 1), row) -
                    grid.vertex(std::max(column - 1, 0), row);
  const Vec3 north = grid.vertex(column, std::min(row + 1, grid.rows - 1)) -
                     grid.vertex(column, std::max(row - 1, 0));
  return normalized(cross(east, north));
}

template <class TexelAt>
std::vector<Texel> image(int columns, int rows, const TexelAt& texel_at) {
  std::vector<Texel> texels;
  texels.reserve(static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows));
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) texels.push_back(texel_at(column, row));
  }
  return texels;
}

// From 0 to 1. `waves` fit across the tile in the coarsest of four octaves.
double tiling_noise(int column, int row, double waves) {
  double sum = 0;
  for (const double octave : {1, 2, 4, 8}) {
    const glm::dvec2 period(waves * octave);
    sum += glm::perlin(glm::dvec2(column, row) * period / double{kNoiseSide}, period) / octave;
  }
  return 0.5 + 0.5 * sum;
}

}  // namespace

std::vector<Texel> surface_map(const Level& level) {
  const HeightGrid& grid = level.terrain;
  const std::vector<float> to_route = route_edge_distances(level);
  return image(grid.columns, grid.rows, [&](int column, int row) {
    // A route tells exactly where its edge is, which the samples can only suggest.
    const double cells = std::abs(to_route[grid.index(column, row)]) / grid.cell.x;
    const double estimate = grid.surfaces.empty() ? 1 : edge_distance(grid, column, row);
    const double distance = cells < 1.5 && estimate < 1 ? kRisePerCell * cells : estimate;
    return texel_of(level.surfaces[surface_of(grid, column, row)].color, std::max(distance, 0.01));
  });
}

std::vector<Texel> normal_map(const Level& level) {
  const HeightGrid& grid = level.terrain;
  return image(grid.columns, grid.rows, [&](int column, int row) {
    return texel_of((smooth_normal(grid, column, row) + Vec3{1, 1, 1}) * 0.5,
                    is_paved(level.surfaces[surface_of(grid, column, row)]) ? 0 : 1);
  });
}

std::vector<Texel> noise_map() {
  return image(kNoiseSide, kNoiseSide, [](int column, int row) {
    return texel_of(
        {tiling_noise(column, row, 5), tiling_noise(column, row, 9), tiling_noise(column, row, 14)},
        tiling_noise(column, row, 27));
  });
}

}  // namespace switchback::desktop
