// Packs a fitted model into a look.
#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "common/content/gltf/mesh_simplifier.h"
#include "common/content/gltf/texture_packer.h"
#include "common/content/gltf/triangle_color.h"
#include "common/content/gltf/vehicle_meshes.h"

namespace switchback::gltf {
namespace {

// `tint` stands in for a texture that there was no room for.
void append_to_mesh(const MeshPart& part, const Vec3& origin, const Rgba& tint, double gloss,
                    LookMesh& mesh) {
  const std::size_t first = mesh.vertex_count();
  for (const Vertex& vertex : part.vertices) {
    const Vec3 at = vertex.position - origin;
    for (const double value : {at.x, at.y, at.z})
      mesh.positions.push_back(static_cast<float>(value));
    for (std::size_t i = 0; i < 3; ++i) {
      if (part.has_normals) mesh.normals.push_back(to_byte((vertex.normal[i] + 1) / 2));
      mesh.finishes.push_back(to_byte(to_srgb(vertex.color[i] * tint[i])));
    }
    mesh.finishes.push_back(to_byte(gloss));
    if (mesh.texture) mesh.uvs.insert(mesh.uvs.end(), vertex.uv.begin(), vertex.uv.end());
  }
  for (const TriangleIndices& corners : part.triangles) {
    for (const std::uint32_t corner : corners) {
      mesh.corners.push_back(static_cast<std::uint16_t>(first + corner));
    }
  }
}

}  // namespace

VehicleLook pack_look(VehicleMeshes model, const std::vector<Material>& materials) {
  VehicleLook look;
  look.wheels.resize(model.wheels.size());
  // From here on a part's node is its place in `targets`.
  std::vector<LookPart*> targets;
  MeshParts parts;
  const auto gather = [&](MeshParts& own, LookPart& target) {
    if (!own.empty() && !targets.empty()) target.origin = bounds_of(own).center();
    for (MeshPart& part : own) parts.emplace_back(std::move(part)).node = targets.size();
    targets.push_back(&target);
  };
  gather(model.body, look.body);
  gather(model.rotor, look.rotor);
  for (std::size_t i = 0; i < model.wheels.size(); ++i) {
    look.wheels[i].follows = static_cast<std::uint8_t>(model.wheels[i].follows);
    gather(model.wheels[i].parts, look.wheels[i].part);
  }
  // An odd number of blades is lopsided in its bounds, but not in its vertices.
  Vec3 rotor_sum;
  double rotor_count = 0;
  for (const MeshPart& part : parts) {
    if (targets[part.node] != &look.rotor) continue;
    for (const Vertex& vertex : part.vertices) rotor_sum += vertex.position;
    rotor_count += static_cast<double>(part.vertices.size());
  }
  if (rotor_count > 0) look.rotor.origin = rotor_sum / rotor_count;
  simplify(parts, kMaxLookTriangles, kMaxLookVertices);

  TexturePacker packer(kMaxLookTextures, kMaxLookTexels);
  std::map<std::size_t, std::optional<std::uint8_t>> texture_of;  // each material
  std::map<std::tuple<std::size_t, std::optional<std::uint8_t>, bool, bool>, std::size_t> meshes;
  for (const MeshPart& part : parts) {
    const Material& material = materials[part.material];
    if (!texture_of.contains(part.material)) texture_of[part.material] = packer.add(material);
    const std::optional<std::uint8_t> texture = texture_of[part.material];
    const Rgba tint = material.image && !texture
                          ? mean_color(part, part.triangles.front(), material)
                          : Rgba{1, 1, 1, 1};
    LookPart& target = *targets[part.node];
    const auto [entry, is_new] = meshes.try_emplace(
        {part.node, texture, material.double_sided, part.has_normals}, target.meshes.size());
    if (is_new)
      target.meshes.push_back({.texture = texture, .double_sided = material.double_sided});
    append_to_mesh(part, target.origin, tint, material.gloss, target.meshes[entry->second]);
  }
  look.textures = packer.finish();
  return look;
}

}  // namespace switchback::gltf
