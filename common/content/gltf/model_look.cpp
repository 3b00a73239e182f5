// Packs a fitted model into a look.
#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "common/content/gltf/mesh_simplifier.h"
#include "common/content/gltf/triangle_color.h"
#include "common/content/gltf/vehicle_meshes.h"

namespace switchback::gltf {
namespace {

std::uint8_t to_byte(double share) { return static_cast<std::uint8_t>(std::lround(share * 255)); }

bool same_texture(const Material& a, const Material& b) {
  return a.image == b.image && a.wrap == b.wrap && a.smooth == b.smooth;
}

std::vector<LookTexture> pack_textures(const std::vector<const Material*>& materials) {
  std::vector<Image> images;
  std::size_t texels = 0;
  for (const Material* material : materials) texels += images.emplace_back(*material->image).area();
  while (texels > kMaxLookTexels) {
    Image& largest = *std::ranges::max_element(images, {}, &Image::area);
    texels -= largest.area();
    largest = half_resolution(largest);
    texels += largest.area();
  }
  std::vector<LookTexture> textures;
  for (std::size_t i = 0; i < images.size(); ++i) {
    LookTexture& texture =
        textures.emplace_back(LookTexture{.width = static_cast<int>(images[i].width),
                                          .height = static_cast<int>(images[i].height),
                                          .wrap = materials[i]->wrap,
                                          .smooth = materials[i]->smooth});
    for (std::size_t at = 0; at < images[i].texels.size(); ++at) {
      if (at % 4 != 3) texture.texels.push_back(images[i].texels[at]);
    }
  }
  return textures;
}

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

  std::vector<const Material*> textured;
  std::map<std::tuple<std::size_t, std::optional<std::uint8_t>, bool, bool>, std::size_t> meshes;
  for (const MeshPart& part : parts) {
    const Material& material = materials[part.material];
    const auto known = static_cast<std::size_t>(
        std::ranges::find_if(textured,
                             [&](auto* other) { return same_texture(*other, material); }) -
        textured.begin());
    std::optional<std::uint8_t> texture;
    Rgba tint{1, 1, 1, 1};
    if (material.image && known < kMaxLookTextures) {
      if (known == textured.size()) textured.push_back(&material);
      texture = static_cast<std::uint8_t>(known);
    } else if (material.image) {
      tint = mean_color(part, part.triangles.front(), material);
    }
    LookPart& target = *targets[part.node];
    const auto [entry, is_new] = meshes.try_emplace(
        {part.node, texture, material.double_sided, part.has_normals}, target.meshes.size());
    if (is_new)
      target.meshes.push_back({.texture = texture, .double_sided = material.double_sided});
    append_to_mesh(part, target.origin, tint, material.gloss, target.meshes[entry->second]);
  }
  look.textures = pack_textures(textured);
  return look;
}

}  // namespace switchback::gltf
