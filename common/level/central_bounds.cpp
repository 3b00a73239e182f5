#include "common/level/central_bounds.h"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace switchback {

Box central_bounds(const Level& level) {
  Box central;
  std::vector<Vec3> vertices = level.scenery.vertices;
  for (double Vec3::* axis : {&Vec3::x, &Vec3::y}) {
    for (const std::ptrdiff_t place :
         {std::ssize(vertices) / 200, std::ssize(vertices) * 199 / 200}) {
      std::ranges::nth_element(vertices, vertices.begin() + place, {}, axis);
      central = central.with(vertices.begin()[place]);
    }
  }
  for (const SpawnPoint& spawn : level.spawns)
    central = central.with(Vec3{spawn.at.x, spawn.at.y, central.min.z});
  return central;
}

}  // namespace switchback
