#include "server/tools/import/mesh/glb_writer.h"

#include <cstdint>
#include <nlohmann/json.hpp>
#include <numeric>
#include <vector>

#include "common/content/gltf/flat_shading.h"
#include "common/content/gltf/shading.h"
#include "common/content/gltf/simplify.h"

namespace switchback::importer {
namespace {

using Json = nlohmann::json;

constexpr int kUnsignedInt = 5125;
constexpr int kFloat = 5126;

template <class T>
void append(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

std::array<float, 3> in_gltf_axes(const Vec3& v) {
  return {static_cast<float>(v.y), static_cast<float>(v.z), static_cast<float>(v.x)};
}

std::vector<gltf::Part> split_by_shade(const gltf::Scene& scene, const gltf::Palette& palette) {
  std::vector<gltf::Part> parts(palette.shades.size());
  auto shade = palette.shade_of.begin();
  for (const gltf::Part& part : scene.parts) {
    for (const gltf::Corners& corners : part.triangles) {
      gltf::Part& own = parts[*shade++];
      const auto first = static_cast<std::uint32_t>(own.vertices.size());
      own.triangles.push_back({first, first + 1, first + 2});
      for (const std::uint32_t corner : corners) own.vertices.push_back(part.vertices[corner]);
    }
  }
  for (gltf::Part& part : parts) gltf::weld_positions(part);
  return parts;
}

// For the bytes from `start` to the end. Returns its index.
std::size_t add_accessor(Json& file, const std::string& buffer, std::size_t start, Json accessor) {
  accessor["bufferView"] = file["bufferViews"].size();
  file["bufferViews"].push_back(
      {{"buffer", 0}, {"byteOffset", start}, {"byteLength", buffer.size() - start}});
  file["accessors"].push_back(accessor);
  return file["accessors"].size() - 1;
}

Json add_primitive(const gltf::Part& part, Json& file, std::string& buffer) {
  const Box bounds = gltf::bounds_of({&part, 1});
  std::size_t start = buffer.size();
  for (const gltf::Vertex& vertex : part.vertices) append(buffer, in_gltf_axes(vertex.position));
  Json primitive;
  primitive["attributes"]["POSITION"] = add_accessor(file, buffer, start,
                                                     {{"componentType", kFloat},
                                                      {"type", "VEC3"},
                                                      {"count", part.vertices.size()},
                                                      {"min", in_gltf_axes(bounds.min)},
                                                      {"max", in_gltf_axes(bounds.max)}});
  start = buffer.size();
  for (const gltf::Corners& corners : part.triangles) append(buffer, corners);
  primitive["indices"] = add_accessor(
      file, buffer, start,
      {{"componentType", kUnsignedInt}, {"type", "SCALAR"}, {"count", 3 * part.triangles.size()}});
  return primitive;
}

std::string container(std::string json, const std::string& buffer) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  std::string bytes = "glTF";
  const auto word = [&](std::size_t number) { append(bytes, static_cast<std::uint32_t>(number)); };
  word(2);
  word(28 + json.size() + buffer.size());
  word(json.size());
  bytes.append("JSON").append(json);
  word(buffer.size());
  return bytes.append("BIN\0", 4).append(buffer);
}

}  // namespace

std::string write_glb(const gltf::Scene& scene, std::size_t shades) {
  std::vector<std::size_t> groups(scene.materials.size());
  std::iota(groups.begin(), groups.end(), 0);
  const gltf::Palette palette = gltf::find_palette(scene, groups, shades);
  const std::vector<gltf::Part> parts = split_by_shade(scene, palette);

  Json file = Json::parse(R"({"asset": {"version": "2.0", "generator": "switchback-import"},
      "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"name": "scenery", "mesh": 0}]})");
  std::string buffer;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto& [material, color] = palette.shades[i];
    file["materials"][i] = {
        {"name", scene.materials[material].name},
        {"pbrMetallicRoughness",
         {{"metallicFactor", 0},
          {"baseColorFactor",
           {gltf::to_linear(color.x), gltf::to_linear(color.y), gltf::to_linear(color.z), 1}}}}};
    Json primitive = add_primitive(parts[i], file, buffer);
    primitive["material"] = i;
    file["meshes"][0]["primitives"].push_back(primitive);
  }
  file["buffers"][0]["byteLength"] = buffer.size();
  return container(file.dump(), buffer);
}

}  // namespace switchback::importer
