// The connected pieces of a model, whichever nodes its artist put them in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "common/content/gltf/scene.h"

namespace switchback::gltf {

struct MeshPiece {
  std::size_t part = 0;
  Box bounds;
  Vec3 centroid;  // of its area
  Vec3 radius;  // of its farthest vertex, from the line along each axis through its bounds' middle
};

struct MeshPieces {
  std::vector<MeshPiece> pieces;
  std::vector<std::vector<std::uint32_t>> piece_of;  // each vertex of each part
};

// Triangles of one part that have corners at the same place are connected. A part of very many
// pieces counts as one.
MeshPieces find_pieces(std::span<const MeshPart> parts);

}  // namespace switchback::gltf
