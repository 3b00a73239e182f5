#include "tests/support/rig/scenes.h"

#include <cmath>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "common/sim/collision/hull.h"
#include "tests/support/process/files.h"

namespace switchback {

VehicleParams example_vehicle(const std::string& name) {
  return load_vehicle(source_path("docs/examples/" + name + ".toml"));
}

VehicleParams reference_car() {
  VehicleParams car = example_vehicle("bmw-320i");
  TireParams& tire = wheeled(car).tire;
  tire.longitudinal.extremum_grip = tire.longitudinal.asymptote_grip = 1;
  tire.lateral.extremum_grip = tire.lateral.asymptote_grip = 1;
  tire.rolling_resistance = 0;
  car.body.drag_area_m2 = 0;
  return car;
}

Level plane_level(double friction, double slope_deg, double size) {
  return {.name = "plane",
          .sleep = false,
          .surfaces = {{"ground", friction}},
          .terrain = plane_grid({size, size}, std::tan(radians(slope_deg)))};
}

Level cell_level(int side, double cell) {
  Level level = plane_level();
  level.terrain = {.columns = side, .rows = side, .cell = {cell, cell}};
  level.terrain.heights.resize(level.terrain.index(0, side));
  return level;
}

void add_box(Mesh& mesh, const Box& box, const Quat& turn, std::uint8_t surface) {
  for (const Triangle& triangle : box_hull(Box::around({}, box.half_size())).triangles) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const Vec3& corner : triangle.corners) {
      mesh.vertices.push_back(box.center() + rotate(turn, corner));
    }
    mesh.triangles.push_back({{first, first + 1, first + 2}, surface});
  }
}

}  // namespace switchback
