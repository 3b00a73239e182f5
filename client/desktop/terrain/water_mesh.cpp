#include "client/desktop/terrain/water_mesh.h"

#include "common/core/scalar.h"

namespace switchback::desktop {
namespace {

constexpr int kCellsPerWave = 11;
constexpr int kFullCells = 2 * kCellsPerWave;  // from the eye
constexpr int kFadedCells = 40;

// The edges, and between them lines near the eye. These stay put in the world, or crests would
// swim.
std::vector<double> grid_lines(double low, double high, double eye, double cell) {
  std::vector<double> lines{low};
  for (int step = -kFadedCells - 1; step <= kFadedCells + 1; ++step) {
    const double line = (std::round(eye / cell) + step) * cell;
    if (line > low && line < high) lines.push_back(line);
  }
  lines.push_back(high);
  return lines;
}

// From the neighbors along an axis, which are `stride` away in the list.
float slope_at(const std::vector<WaterVertex>& points, std::size_t index, std::size_t stride,
               std::size_t axis) {
  const auto& before = points[index - stride].position;
  const auto& after = points[index + stride].position;
  return (after[2] - before[2]) / std::max(after[axis] - before[axis], 1e-3F);
}

void add_slopes(std::size_t columns, std::size_t rows, std::vector<WaterVertex>& points) {
  for (std::size_t row = 1; row + 1 < rows; ++row) {
    for (std::size_t column = 1; column + 1 < columns; ++column) {
      const std::size_t index = row * columns + column;
      points[index].slope = {slope_at(points, index, 1, 0), slope_at(points, index, columns, 1)};
    }
  }
}

}  // namespace

std::vector<std::uint16_t> grid_indices(std::size_t columns, std::size_t rows) {
  const std::array<std::size_t, 6> corners{0, 1, columns + 1, 0, columns + 1, columns};
  std::vector<std::uint16_t> indices;
  for (std::size_t row = 0; row + 1 < rows; ++row) {
    for (std::size_t column = 0; column + 1 < columns; ++column) {
      for (const std::size_t corner : corners) {
        indices.push_back(static_cast<std::uint16_t>(row * columns + column + corner));
      }
    }
  }
  return indices;
}

WaterMesh water_mesh(const Water& water, const Vec3& eye, double time) {
  const Box box = bounds_of(water);
  const double cell = water.wave_length / kCellsPerWave;
  const auto lines = [&](double low, double high, double near) {
    return water.wave_height == 0 ? std::vector{low, high} : grid_lines(low, high, near, cell);
  };
  const std::vector<double> xs = lines(box.min.x, box.max.x, eye.x);
  const std::vector<double> ys = lines(box.min.y, box.max.y, eye.y);
  WaterMesh mesh{.indices = grid_indices(xs.size(), ys.size())};
  for (const double y : ys) {
    for (const double x : xs) {
      const Vec2 from_eye = Vec2{x, y} - eye.xy();
      const double share =
          smoothstep((kFadedCells - length(from_eye) / cell) / (kFadedCells - kFullCells));
      const double z =
          share > 0 ? mix(water.height, water.surface_at({x, y}, time), share) : water.height;
      mesh.points.push_back({narrow(Vec3{from_eye.x, from_eye.y, z - eye.z})});
    }
  }
  add_slopes(xs.size(), ys.size(), mesh.points);
  return mesh;
}

Box bounds_of(const Water& water) {
  return Box::around({water.center.x, water.center.y, water.height},
                     Vec3{water.size.x, water.size.y, water.wave_height} / 2);
}

}  // namespace switchback::desktop
