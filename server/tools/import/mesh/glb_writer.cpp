#include "server/tools/import/mesh/glb_writer.h"

#include <tiny_gltf.h>

#include <array>
#include <cstdint>
#include <sstream>
#include <utility>
#include <vector>

#include "common/content/gltf/mesh_simplifier.h"
#include "common/content/gltf/palette.h"
#include "common/content/gltf/triangle_color.h"
#include "common/core/bytes.h"

namespace switchback::importer {
namespace {

FloatVec3 in_gltf_axes(const Vec3& v) { return narrow(Vec3{v.y, v.z, v.x}); }

std::vector<gltf::MeshPart> split_by_color(const gltf::Scene& scene, const gltf::Palette& palette) {
  std::vector<gltf::MeshPart> parts(palette.colors.size());
  auto shade = palette.color_index_of.begin();
  for (const gltf::MeshPart& part : scene.parts) {
    for (const gltf::TriangleIndices& corners : part.triangles) {
      gltf::MeshPart& own = parts[*shade++];
      const auto first = static_cast<std::uint32_t>(own.vertices.size());
      own.triangles.push_back({first, first + 1, first + 2});
      for (const std::uint32_t corner : corners) own.vertices.push_back(part.vertices[corner]);
    }
  }
  for (gltf::MeshPart& part : parts) gltf::weld_positions(part);
  return parts;
}

// Appends the elements to the file's buffer, and returns the index of their accessor.
template <class T>
int add_accessor(tinygltf::Model& file, const std::vector<T>& elements, int type, int component) {
  Bytes& buffer = file.buffers[0].data;
  tinygltf::BufferView& view = file.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = buffer.size();
  view.byteLength = elements.size() * sizeof(T);
  append(buffer, {reinterpret_cast<const std::uint8_t*>(elements.data()), view.byteLength});
  tinygltf::Accessor& accessor = file.accessors.emplace_back();
  accessor.bufferView = static_cast<int>(file.bufferViews.size()) - 1;
  accessor.type = type;
  accessor.componentType = component;
  accessor.count = elements.size();
  return accessor.bufferView;
}

void add_primitive(const gltf::MeshPart& part, int material, tinygltf::Model& file) {
  tinygltf::Primitive& primitive = file.meshes[0].primitives.emplace_back();
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.material = material;
  std::vector<FloatVec3> positions;
  for (const gltf::Vertex& vertex : part.vertices)
    positions.push_back(in_gltf_axes(vertex.position));
  primitive.attributes["POSITION"] =
      add_accessor(file, positions, TINYGLTF_TYPE_VEC3, TINYGLTF_COMPONENT_TYPE_FLOAT);
  const Box bounds = gltf::bounds_of({&part, 1});
  for (const float min : in_gltf_axes(bounds.min)) file.accessors.back().minValues.push_back(min);
  for (const float max : in_gltf_axes(bounds.max)) file.accessors.back().maxValues.push_back(max);
  primitive.indices = add_accessor(file, part.triangles, TINYGLTF_TYPE_SCALAR,
                                   TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
  file.accessors.back().count *= 3;
}

}  // namespace

std::string write_glb(const gltf::Scene& scene, std::size_t shades) {
  gltf::PaletteBuilder builder;
  for (const gltf::MeshPart& part : scene.parts) {
    builder.add(part, scene.materials[part.material], /*group=*/part.material);
  }
  const gltf::Palette palette = std::move(builder).finish(shades);
  const std::vector<gltf::MeshPart> parts = split_by_color(scene, palette);

  tinygltf::Model file;
  file.asset.generator = "switchback-import";
  file.defaultScene = 0;
  file.scenes.emplace_back().nodes = {0};
  file.nodes.emplace_back().name = "scenery";
  file.nodes[0].mesh = 0;
  file.meshes.emplace_back();
  file.buffers.emplace_back();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto& [source_material, color] = palette.colors[i];
    tinygltf::Material& material = file.materials.emplace_back();
    material.name = scene.materials[source_material].name;
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.pbrMetallicRoughness.baseColorFactor = {
        gltf::to_linear(color.x), gltf::to_linear(color.y), gltf::to_linear(color.z), 1};
    add_primitive(parts[i], static_cast<int>(i), file);
  }
  std::ostringstream bytes;
  tinygltf::TinyGLTF().WriteGltfSceneToStream(&file, bytes, /*prettyPrint=*/false,
                                              /*writeBinary=*/true);
  return std::move(bytes).str();
}

}  // namespace switchback::importer
