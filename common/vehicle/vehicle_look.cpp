#include "common/vehicle/vehicle_look.h"

#include <algorithm>

namespace switchback {
namespace {

bool is_consistent(const LookMesh& mesh, std::size_t texture_count) {
  const std::size_t count = mesh.vertex_count();
  return mesh.positions.size() == 3 * count && mesh.finishes.size() == 4 * count &&
         (mesh.normals.empty() || mesh.normals.size() == 3 * count) &&
         mesh.uvs.size() == (mesh.texture ? 2 * count : 0) &&
         (!mesh.texture || *mesh.texture < texture_count) && mesh.corners.size() % 3 == 0 &&
         std::ranges::all_of(mesh.corners, [&](std::size_t corner) { return corner < count; });
}

}  // namespace

std::vector<Problem> find_problems(const VehicleLook& look) {
  std::vector<const LookPart*> parts{&look.body, &look.rotor};
  for (const LookWheel& wheel : look.wheels) parts.push_back(&wheel.part);
  std::size_t meshes = 0;
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  for (const LookPart* part : parts) {
    for (const LookMesh& mesh : part->meshes) {
      if (!is_consistent(mesh, look.textures.size())) {
        return {{"model", "a mesh uses a vertex or a texture that does not exist"}};
      }
      ++meshes;
      vertices += mesh.vertex_count();
      triangles += mesh.corners.size() / 3;
    }
  }
  std::size_t texels = 0;
  for (const Texture& texture : look.textures) {
    if (!texture.is_filled()) return {{"model", "a texture does not fill its size"}};
    texels += texture.area();
  }
  if (meshes > kMaxLookMeshes || vertices > kMaxLookVertices || triangles > kMaxLookTriangles ||
      texels > kMaxLookTexels) {
    return {{"model", "has too many meshes, vertices, triangles or texels"}};
  }
  return {};
}

}  // namespace switchback
