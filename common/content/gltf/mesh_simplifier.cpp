#include "common/content/gltf/mesh_simplifier.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

namespace switchback::gltf {
namespace {

// How far a surface may move, as fractions of the whole scene's size.
constexpr double kFirstError = 2e-5;
constexpr double kErrorGrowth = 3;
// Past this error, texture seams no longer constrain the simplification.
constexpr double kErrorWithSeams = 0.01;
// meshoptimizer aims at a count from above, and gets there in one pass only if it aims lower.
constexpr double kTargetShare = 0.97;
// It takes 100 bytes for a triangle, so a part with more goes in pieces whose borders stay.
constexpr std::size_t kMaxTrianglesAtOnce = 1'000'000;

static_assert(sizeof(TriangleIndices) == 3 * sizeof(unsigned));

// Toward `share` of its triangles, by at most `error` in meters.
void reduce(MeshPart& part, double share, double error, bool keep_seams) {
  const Box bounds = bounds_of({&part, 1});
  const Vec3 size = bounds.max - bounds.min;
  const double extent = std::max({size.x, size.y, size.z});
  if (extent <= error) {
    part.triangles.clear();
    return;
  }
  std::vector<float> positions;
  positions.reserve(3 * part.vertices.size());
  for (const Vertex& vertex : part.vertices) {
    const Vec3 at = (vertex.position - bounds.min) / extent;
    for (const double value : {at.x, at.y, at.z}) positions.push_back(static_cast<float>(value));
  }
  const auto allowed = static_cast<float>(error / extent);
  const std::size_t total = part.triangles.size();
  const std::size_t step =
      keep_seams && total > kMaxTrianglesAtOnce ? kMaxTrianglesAtOnce / 4 : total;
  std::size_t left = 0;
  for (std::size_t first = 0; first < total; first += step) {
    const std::size_t taken = std::min(step, total - first);
    const unsigned* indices = part.triangles[first].data();  // of this triangle and those after it
    std::vector<unsigned> kept(3 * taken);
    const std::size_t target = 3 * static_cast<std::size_t>(share * static_cast<double>(taken));
    const unsigned options = step < total ? meshopt_SimplifyLockBorder : 0;
    const std::size_t count =
        keep_seams ? meshopt_simplify(kept.data(), indices, 3 * taken, positions.data(),
                                      part.vertices.size(), 12, target, allowed, options, nullptr)
                   : meshopt_simplifySloppy(kept.data(), indices, 3 * taken, positions.data(),
                                            part.vertices.size(), 12, target, allowed, nullptr);
    for (std::size_t i = 0; i < count; i += 3) {
      part.triangles[left++] = {kept[i], kept[i + 1], kept[i + 2]};
    }
  }
  part.triangles.resize(left);
  remove_unused_vertices(part);
}

}  // namespace

void weld(MeshPart& part) {
  if (part.vertices.empty()) return;
  const std::size_t count = part.vertices.size();
  // With no negative zero, so that equal positions have equal bytes.
  std::vector<Vec3> positions;
  positions.reserve(count);
  for (const Vertex& vertex : part.vertices) positions.push_back(vertex.position + Vec3{});
  const std::array<meshopt_Stream, 3> streams{
      {{positions.data(), sizeof(Vec3), sizeof(Vec3)},
       {&part.vertices[0].uv, sizeof(Vertex::uv), sizeof(Vertex)},
       {&part.vertices[0].color, sizeof(Vertex::color), sizeof(Vertex)}}};
  // meshoptimizer numbers them in this order, and wants whole triangles.
  std::vector<unsigned> order((count + 2) / 3 * 3);
  std::iota(order.begin(), order.begin() + std::ssize(positions), 0U);
  std::vector<unsigned> places(count);
  const std::size_t distinct = meshopt_generateVertexRemapMulti(
      places.data(), order.data(), order.size(), count, streams.data(), streams.size());
  // No vertex moves to a later place.
  for (std::size_t i = 0; i < count; ++i) part.vertices[places[i]] = part.vertices[i];
  part.vertices.resize(distinct);
  for (TriangleIndices& corners : part.triangles) {
    for (std::uint32_t& corner : corners) corner = places[corner];
  }
  part.has_normals = false;
}

void weld_positions(MeshPart& part) {
  for (Vertex& vertex : part.vertices) vertex = {vertex.position};
  weld(part);
}

void simplify(std::vector<MeshPart>& parts, std::size_t max_triangles, std::size_t max_vertices) {
  // Of what there is, the share that fits.
  const auto room = [&] {
    double vertices = 0;
    for (const MeshPart& part : parts) vertices += static_cast<double>(part.vertices.size());
    if (vertices == 0) return 1.0;
    return std::min(
        static_cast<double>(max_vertices) / vertices,
        static_cast<double>(max_triangles) / static_cast<double>(count_triangles(parts)));
  };
  if (room() >= 1) return;
  for (MeshPart& part : parts) weld(part);
  const Box bounds = bounds_of(parts);
  const double size = distance(bounds.min, bounds.max);
  double error = kFirstError;
  while (room() < 1) {
    const double share = kTargetShare * room();
    for (MeshPart& part : parts) reduce(part, share, error * size, error <= kErrorWithSeams);
    std::erase_if(parts, [](const MeshPart& part) { return part.triangles.empty(); });
    error *= kErrorGrowth;
  }
}

}  // namespace switchback::gltf
