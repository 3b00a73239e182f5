// Finds places to start from on a mesh: open, flat ground that leads somewhere, and no roof.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/level/level.h"

namespace switchback::importer {

// What a triangle is to a vehicle that starts on it, best first.
enum class Footing : std::uint8_t { kRoad, kOther, kFloor, kNone };

// The plane under the mesh, around the origin.
struct Floor {
  Vec2 size;
  double height = 0;
};

struct Spawns {
  std::vector<SpawnPoint> points;  // best first
  std::size_t on_mesh = 0;
};

// Each triangle's `surface` holds its Footing.
Spawns find_spawns(const Mesh& mesh, const Floor& floor);

}  // namespace switchback::importer
