#include "common/content/gltf/mesh_pieces.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include "common/core/union_find.h"

namespace switchback::gltf {
namespace {

constexpr std::size_t kMaxPieces = 100'000;

// Numbers each vertex's piece from 0, and returns their count.
std::size_t number_pieces(const MeshPart& part, std::vector<std::uint32_t>& piece_of) {
  const meshopt_Stream positions{&part.vertices[0].position, sizeof(Vec3), sizeof(Vertex)};
  std::vector<std::uint32_t> numbers(meshopt_generateVertexRemapMulti(
      piece_of.data(), part.triangles[0].data(), 3 * part.triangles.size(), part.vertices.size(),
      &positions, 1));
  UnionFind places;
  places.reset(numbers.size());
  for (const auto& [a, b, c] : part.triangles) {
    places.join(piece_of[a], piece_of[b]);
    places.join(piece_of[a], piece_of[c]);
  }
  std::uint32_t count = 0;
  for (std::size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = places.root(i) == i ? count++ : numbers[places.root(i)];
  for (std::uint32_t& piece : piece_of) piece = numbers[piece];
  return count;
}

}  // namespace

MeshPieces find_pieces(std::span<const MeshPart> parts) {
  MeshPieces found;
  for (const MeshPart& part : parts) {
    const std::size_t first = found.pieces.size();
    std::vector<std::uint32_t>& piece_of = found.piece_of.emplace_back(part.vertices.size());
    std::size_t count = number_pieces(part, piece_of);
    if (first + count > kMaxPieces) {
      count = 1;
      std::ranges::fill(piece_of, 0);
    }
    found.pieces.resize(first + count, {found.piece_of.size() - 1});
    for (std::size_t i = 0; i < piece_of.size(); ++i) {
      piece_of[i] += static_cast<std::uint32_t>(first);
      Box& bounds = found.pieces[piece_of[i]].bounds;
      bounds = bounds.with(part.vertices[i].position);
    }
    for (std::size_t i = 0; i < piece_of.size(); ++i) {
      MeshPiece& piece = found.pieces[piece_of[i]];
      const auto [x, y, z] = part.vertices[i].position - piece.bounds.center();
      piece.radius =
          component_max(piece.radius, {length(Vec2{y, z}), length(Vec2{x, z}), length(Vec2{x, y})});
    }
    std::vector<double> areas(count);
    for (const TriangleIndices& corners : part.triangles) {
      const double area = length(area_vector(part, corners));
      areas[piece_of[corners[0]] - first] += 3 * area;
      for (const std::uint32_t corner : corners)
        found.pieces[piece_of[corner]].centroid += part.vertices[corner].position * area;
    }
    for (std::size_t i = 0; i < count; ++i)
      found.pieces[first + i].centroid =
          found.pieces[first + i].centroid / std::max(areas[i], 1e-300);
  }
  return found;
}

}  // namespace switchback::gltf
