// Finds places to start from on a mesh: open, flat ground that leads somewhere, and no roof.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/level/level.h"

namespace switchback::importer {

// The kinds of ground for a spawn point, best first.
enum class SpawnGround : std::uint8_t { kRoad, kOther, kFloor, kNone };

// The plane under the mesh, around the origin.
struct GroundPlane {
  Vec2 size;
  double height = 0;
};

struct MeshSpawns {
  std::vector<SpawnPoint> points;  // best first
  std::size_t on_mesh = 0;
};

// Each triangle's `surface` holds its SpawnGround.
MeshSpawns find_mesh_spawns(const Mesh& mesh, const GroundPlane& floor);

}  // namespace switchback::importer
