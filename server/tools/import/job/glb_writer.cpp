#include "server/tools/import/job/glb_writer.h"

#include <tiny_gltf.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <sstream>
#include <utility>

#include "common/content/image/png_writer.h"

namespace switchback::importer {
namespace {

FloatVec3 in_gltf_axes(const Vec3& v) { return narrow(Vec3{v.y, v.z, v.x}); }

std::vector<gltf::MeshPart> joined_by_material(std::vector<gltf::MeshPart> parts) {
  std::map<std::pair<std::size_t, bool>, std::size_t> places;
  std::vector<gltf::MeshPart> joined;
  for (gltf::MeshPart& each : parts) {
    gltf::MeshPart part = std::move(each);
    const auto [place, is_new] =
        places.try_emplace({part.material, part.has_normals}, joined.size());
    if (is_new) {
      joined.push_back(std::move(part));
      continue;
    }
    gltf::MeshPart& whole = joined[place->second];
    const auto first = static_cast<std::uint32_t>(whole.vertices.size());
    whole.vertices.insert(whole.vertices.end(), part.vertices.begin(), part.vertices.end());
    for (const auto& [a, b, c] : part.triangles)
      whole.triangles.push_back({first + a, first + b, first + c});
  }
  return joined;
}

class GlbWriter {
 public:
  GlbWriter() {
    file_.asset.generator = "switchback-import";
    file_.defaultScene = 0;
    file_.scenes.emplace_back();
    file_.buffers.emplace_back();
  }

  void add_node(const std::string& name) {
    file_.scenes[0].nodes.push_back(static_cast<int>(file_.nodes.size()));
    file_.nodes.emplace_back().name = name;
    file_.nodes.back().mesh = static_cast<int>(file_.meshes.size());
    file_.meshes.emplace_back();
  }

  // To the last node.
  void add_primitive(const gltf::MeshPart& part, const gltf::Material& material) {
    using gltf::Vertex;
    tinygltf::Primitive& primitive = file_.meshes.back().primitives.emplace_back();
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.attributes["POSITION"] =
        add_attribute(part, [](const Vertex& vertex) { return in_gltf_axes(vertex.position); });
    const Box bounds = gltf::bounds_of({&part, 1});
    for (const float min : in_gltf_axes(bounds.min))
      file_.accessors.back().minValues.push_back(min);
    for (const float max : in_gltf_axes(bounds.max))
      file_.accessors.back().maxValues.push_back(max);
    if (part.has_normals) {
      primitive.attributes["NORMAL"] = add_attribute(
          part, [](const Vertex& vertex) { return in_gltf_axes(widen(vertex.normal)); });
    }
    if (material.image)
      primitive.attributes["TEXCOORD_0"] =
          add_attribute(part, [](const Vertex& vertex) { return vertex.uv; });
    gltf::Rgba factor = part.vertices.front().color;
    if (std::ranges::count(part.vertices, factor, &Vertex::color) < std::ssize(part.vertices)) {
      primitive.attributes["COLOR_0"] =
          add_attribute(part, [](const Vertex& vertex) { return vertex.color; });
      factor = {1, 1, 1, 1};
    }
    primitive.indices =
        add_accessor(part.triangles, TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
    file_.accessors.back().count *= 3;
    primitive.material = add_material(material, factor);
  }

  std::string finish() {
    std::ostringstream bytes;
    tinygltf::TinyGLTF().WriteGltfSceneToStream(&file_, bytes, /*prettyPrint=*/false,
                                                /*writeBinary=*/true);
    return std::move(bytes).str();
  }

 private:
  // Each of these returns the index of what it adds.
  int add_view(const void* bytes, std::size_t size) {
    Bytes& buffer = file_.buffers[0].data;
    tinygltf::BufferView& view = file_.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = buffer.size();
    view.byteLength = size;
    append(buffer, {static_cast<const std::uint8_t*>(bytes), size});
    buffer.resize((buffer.size() + 3) / 4 * 4);
    return static_cast<int>(file_.bufferViews.size()) - 1;
  }

  template <class T>
  int add_accessor(const std::vector<T>& elements, int type, int component) {
    tinygltf::Accessor& accessor = file_.accessors.emplace_back();
    accessor.bufferView = add_view(elements.data(), elements.size() * sizeof(T));
    accessor.type = type;
    accessor.componentType = component;
    accessor.count = elements.size();
    return static_cast<int>(file_.accessors.size()) - 1;
  }

  // tinygltf's number for a vector type is its count of components.
  template <class Read>
  int add_attribute(const gltf::MeshPart& part, const Read& read) {
    std::vector<decltype(read(part.vertices[0]))> elements(part.vertices.size());
    std::ranges::transform(part.vertices, elements.begin(), read);
    return add_accessor(elements, static_cast<int>(elements[0].size()),
                        TINYGLTF_COMPONENT_TYPE_FLOAT);
  }

  int add_texture(const gltf::Material& material) {
    constexpr std::array kWraps{TINYGLTF_TEXTURE_WRAP_REPEAT, TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT,
                                TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE};
    const auto [image, is_new] = images_.try_emplace(material.image.get(), file_.images.size());
    if (is_new) {
      const std::string png =
          encode_rgba_png(static_cast<int>(material.image->width), material.image->texels);
      file_.images.emplace_back().bufferView = add_view(png.data(), png.size());
      file_.images.back().mimeType = "image/png";
    }
    tinygltf::Sampler& sampler = file_.samplers.emplace_back();
    sampler.wrapS = kWraps[static_cast<std::size_t>(material.wrap[0])];
    sampler.wrapT = kWraps[static_cast<std::size_t>(material.wrap[1])];
    sampler.magFilter =
        material.smooth ? TINYGLTF_TEXTURE_FILTER_LINEAR : TINYGLTF_TEXTURE_FILTER_NEAREST;
    tinygltf::Texture& texture = file_.textures.emplace_back();
    texture.source = image->second;
    return texture.sampler = static_cast<int>(file_.textures.size()) - 1;
  }

  int add_material(const gltf::Material& source, const gltf::Rgba& factor) {
    tinygltf::Material& material = file_.materials.emplace_back();
    material.name = source.name;
    material.doubleSided = source.double_sided;
    if (source.alpha_cutoff > 0) {
      material.alphaMode = "MASK";
      material.alphaCutoff = source.alpha_cutoff;
    }
    tinygltf::PbrMetallicRoughness& shading = material.pbrMetallicRoughness;
    shading.metallicFactor = 0;
    shading.roughnessFactor = 1 - std::sqrt(source.gloss / gltf::kMaxGloss);
    shading.baseColorFactor.assign(factor.begin(), factor.end());
    if (source.image) shading.baseColorTexture.index = add_texture(source);
    return static_cast<int>(file_.materials.size()) - 1;
  }

  tinygltf::Model file_;
  std::map<const gltf::Image*, int> images_;
};

}  // namespace

std::string write_glb(std::vector<GlbNode> nodes, std::span<const gltf::Material> materials) {
  GlbWriter writer;
  for (GlbNode& node : nodes) {
    writer.add_node(node.name);
    for (const gltf::MeshPart& part : joined_by_material(std::move(node.parts)))
      writer.add_primitive(part, materials[part.material]);
  }
  return writer.finish();
}

}  // namespace switchback::importer
