#include "common/content/gltf/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace switchback::gltf {
namespace {

// How far a surface may move, as shares of the whole scene's size.
constexpr double kFirstError = 2e-5;
constexpr double kErrorGrowth = 3;
// What has not yielded by here is held by its seams, which then go too.
constexpr double kErrorWithSeams = 0.01;
// meshoptimizer aims at a count from above, and gets there in one pass only if it aims lower.
constexpr double kAim = 0.97;

std::vector<unsigned> indices_of(const Part& part) {
  std::vector<unsigned> indices;
  indices.reserve(3 * part.triangles.size());
  for (const Corners& corners : part.triangles) {
    indices.insert(indices.end(), corners.begin(), corners.end());
  }
  return indices;
}

// Toward `share` of its triangles, by at most `error` in meters.
void reduce(Part& part, double share, double error, bool keep_seams) {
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
  const std::vector<unsigned> indices = indices_of(part);
  std::vector<unsigned> kept(indices.size());
  const std::size_t target =
      3 * static_cast<std::size_t>(share * static_cast<double>(part.triangles.size()));
  const auto allowed = static_cast<float>(error / extent);
  const std::size_t count =
      keep_seams
          ? meshopt_simplify(kept.data(), indices.data(), indices.size(), positions.data(),
                             part.vertices.size(), 12, target, allowed, 0, nullptr)
          : meshopt_simplifySloppy(kept.data(), indices.data(), indices.size(), positions.data(),
                                   part.vertices.size(), 12, target, allowed, nullptr);
  part.triangles.clear();
  for (std::size_t i = 0; i < count; i += 3) {
    part.triangles.push_back({kept[i], kept[i + 1], kept[i + 2]});
  }
  drop_unused(part);
}

// Drops the normals, and joins the vertices that are then alike.
void weld(Part& part) {
  // Without padding, and with no negative zero, so that equal vertices have equal bytes.
  using Key = std::array<double, 6>;
  static_assert(sizeof(Vertex::uv) + sizeof(Vertex::color) == 3 * sizeof(double));
  std::vector<Key> keys;
  keys.reserve(part.vertices.size());
  for (const Vertex& vertex : part.vertices) {
    const Vec3 at = vertex.position + Vec3{};
    Key& key = keys.emplace_back(Key{at.x, at.y, at.z});
    std::memcpy(&key[3], vertex.uv.data(), sizeof(vertex.uv));
    std::memcpy(&key[4], vertex.color.data(), sizeof(vertex.color));
  }
  std::vector<unsigned> places(keys.size());
  std::vector<Vertex> welded(meshopt_generateVertexRemap(places.data(), nullptr, keys.size(),
                                                         keys.data(), keys.size(), sizeof(Key)));
  for (std::size_t i = 0; i < keys.size(); ++i) welded[places[i]] = part.vertices[i];
  for (Corners& corners : part.triangles) {
    for (std::uint32_t& corner : corners) corner = places[corner];
  }
  part.vertices = std::move(welded);
  part.has_normals = false;
}

}  // namespace

void weld_positions(Part& part) {
  for (Vertex& vertex : part.vertices) vertex = {vertex.position};
  weld(part);
}

void simplify(std::vector<Part>& parts, std::size_t max_triangles, std::size_t max_vertices) {
  // Of what there is, the share that fits.
  const auto room = [&] {
    double vertices = 0;
    for (const Part& part : parts) vertices += static_cast<double>(part.vertices.size());
    if (vertices == 0) return 1.0;
    return std::min(
        static_cast<double>(max_vertices) / vertices,
        static_cast<double>(max_triangles) / static_cast<double>(count_triangles(parts)));
  };
  if (room() >= 1) return;
  for (Part& part : parts) weld(part);
  const Box bounds = bounds_of(parts);
  const double size = distance(bounds.min, bounds.max);
  double error = kFirstError;
  while (room() < 1) {
    const double share = kAim * room();
    for (Part& part : parts) reduce(part, share, error * size, error <= kErrorWithSeams);
    std::erase_if(parts, [](const Part& part) { return part.triangles.empty(); });
    error *= kErrorGrowth;
  }
}

}  // namespace switchback::gltf
