#include "tests/unit/gltf/gltf_builder.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdint>

#include "common/core/scalar.h"
#include "tests/support/rig/scenes.h"

namespace switchback {

std::string data_uri(std::string_view type, std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string uri = fmt::format("data:{};base64,", type);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t i = 0; i < group.size(); ++i) {
      bits |= static_cast<unsigned>(static_cast<unsigned char>(group[i])) << (16 - 8 * i);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      uri += i <= group.size() ? kDigits[(bits >> (18 - 6 * i)) & 63] : '=';
    }
  }
  return uri;
}

int GltfBuilder::add(const std::string& list, const std::string& json) {
  lists_[list].push_back(json);
  return static_cast<int>(lists_[list].size()) - 1;
}

int GltfBuilder::view_of(std::string_view bytes, const std::string& more) {
  const std::size_t start = buffer_.size();
  buffer_.append(bytes).resize((buffer_.size() + 3) / 4 * 4);
  return add("bufferViews", fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}{}}})",
                                        start, bytes.size(), more));
}

int GltfBuilder::accessor(int view, int component_type, const char* type, std::size_t count,
                          const std::string& more) {
  return add("accessors", fmt::format(R"({{{}"componentType": {}, "type": "{}", "count": {}{}}})",
                                      view < 0 ? "" : fmt::format(R"("bufferView": {}, )", view),
                                      component_type, type, count, more));
}

int GltfBuilder::floats(const std::vector<float>& numbers, int components) {
  return accessor(view(numbers), 5126, fmt::format("VEC{}", components).c_str(),
                  numbers.size() / static_cast<std::size_t>(components));
}

int GltfBuilder::material(const std::string& name, const Vec3& linear, const std::string& more) {
  return add(
      "materials",
      fmt::format(
          R"({{"name": "{}", "pbrMetallicRoughness": {{"baseColorFactor": [{}, {}, {}, 1]}}{}}})",
          name, linear.x, linear.y, linear.z, more));
}

int GltfBuilder::textured(const std::string& image_json, const std::string& more_of_the_reference) {
  const int texture =
      add("textures", fmt::format(R"({{"source": {}}})", add("images", image_json)));
  return add("materials",
             fmt::format(R"({{"pbrMetallicRoughness": {{"baseColorTexture": {{"index": {}{}}}}}}})",
                         texture, more_of_the_reference));
}

int GltfBuilder::mesh(int positions, const std::string& more, const std::string& more_attributes) {
  return add("meshes",
             fmt::format(R"({{"primitives": [{{"attributes": {{"POSITION": {}{}}}{}}}]}})",
                         positions, more_attributes, more));
}

int GltfBuilder::node(const std::string& name, int mesh, const std::string& more) {
  return add("nodes", fmt::format(R"({{"name": "{}", "mesh": {}{}}})", name, mesh, more));
}

int GltfBuilder::triangles(const std::string& name, std::span<const Vec3> corners, int material) {
  std::vector<float> positions;
  std::vector<float> uvs;
  for (const Vec3& at : corners) {
    for (const double value : {at.y, at.z, at.x}) positions.push_back(static_cast<float>(value));
    for (const double value : {at.x, at.y}) uvs.push_back(static_cast<float>(value));
  }
  const std::string more_attributes = fmt::format(R"(, "TEXCOORD_0": {})", floats(uvs, 2));
  return node(name, mesh(floats(positions, 3),
                         material < 0 ? "" : fmt::format(R"(, "material": {})", material),
                         more_attributes));
}

int GltfBuilder::box(const std::string& name, const Box& box, int material) {
  Mesh solid;
  add_box(solid, box);
  std::vector<Vec3> corners;
  for (const MeshTriangle& triangle : solid.triangles) {
    for (const std::uint32_t corner : triangle.corners) corners.push_back(solid.vertices[corner]);
  }
  return triangles(name, corners, material);
}

int GltfBuilder::sheet(const std::string& name, const Box& box, int material) {
  const Vec3 first{box.min.x, box.min.y, box.max.z};
  const std::vector<Vec3> corners{first,   {box.max.x, first.y, first.z}, box.max, first,
                                  box.max, {first.x, box.max.y, first.z}};
  return triangles(name, corners, material);
}

int GltfBuilder::ball(const std::string& name, const Vec3& center, double radius, int rings,
                      int material) {
  const auto at = [&](int ring, int step) {
    const double down = kPi * ring / rings;
    const double around = kPi * (step % (2 * rings)) / rings;
    return center + Vec3{std::sin(down) * std::cos(around), std::sin(down) * std::sin(around),
                         std::cos(down)} *
                        radius;
  };
  std::vector<Vec3> corners;
  for (int ring = 0; ring < rings; ++ring) {
    for (int step = 0; step < 2 * rings; ++step) {
      corners.insert(corners.end(), {at(ring, step), at(ring + 1, step), at(ring + 1, step + 1),
                                     at(ring, step), at(ring + 1, step + 1), at(ring, step + 1)});
    }
  }
  return triangles(name, corners, material);
}

std::string GltfBuilder::json(const std::string& more_of_the_buffer) const {
  std::string text = R"({"asset": {"version": "2.0"})";
  for (const auto& [name, items] : lists_) {
    text += fmt::format(",\n\"{}\": [{}]", name, fmt::join(items, ",\n"));
  }
  return text + fmt::format(R"(, "buffers": [{{"byteLength": {}{}}}]}})", buffer_.size(),
                            more_of_the_buffer);
}

std::string GltfBuilder::gltf(const std::string& buffer_uri) const {
  return json(fmt::format(R"(, "uri": "{}")", buffer_uri.empty()
                                                  ? data_uri("application/octet-stream", buffer_)
                                                  : buffer_uri));
}

std::string GltfBuilder::glb() const {
  std::string text = json("");
  text.resize((text.size() + 3) / 4 * 4, ' ');
  const auto word = [](std::size_t number) {
    return std::string{static_cast<char>(number), static_cast<char>(number >> 8),
                       static_cast<char>(number >> 16), static_cast<char>(number >> 24)};
  };
  return "glTF" + word(2) + word(28 + text.size() + buffer_.size()) + word(text.size()) + "JSON" +
         text + word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
}

}  // namespace switchback
