// The surface of one water as triangles, with the waves that boats feel.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "common/core/box.h"
#include "common/level/level.h"

namespace switchback::desktop {

struct WaterVertex {
  std::array<float, 3> position{};  // from the eye
  std::array<float, 2> slope{};     // rise to the east and to the north
};

struct WaterMesh {
  std::vector<WaterVertex> points;
  std::vector<std::uint16_t> indices;
};

// Within two wave lengths of the eye, points lie on `Water::surface_at`. Then the waves fade out.
WaterMesh water_mesh(const Water& water, const Vec3& eye, double time);
Box bounds_of(const Water& water);
// Triangles over points laid out row by row. Each cell is split from southwest to northeast, as
// those of the terrain that wheels touch are.
std::vector<std::uint16_t> grid_indices(std::size_t columns, std::size_t rows);

}  // namespace switchback::desktop
