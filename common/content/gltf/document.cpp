#include "common/content/gltf/document.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include <set>
#include "common/content/text/text_file.h"
#include "common/core/scalar.h"
#include "common/text/text_decoder.h"

namespace switchback::gltf {
namespace {

using tinygltf::Value;

constexpr double kMinBlendedOpacity = 0.1;
constexpr std::size_t kMaxDecodedBytes = 512 * kMebibyte;
constexpr std::size_t kMaxDocumentTexels = 25'000'000;

struct GlbChunks {
  std::string_view json;
  std::string_view binary;
};

GlbChunks chunks_of_glb(std::string_view bytes) {
  const auto word = [&](std::size_t at) {
    std::uint32_t number = 0;
    if (at + 4 > bytes.size()) throw InputError("is cut short");
    std::memcpy(&number, &bytes[at], 4);
    return std::size_t{number};
  };
  if (word(4) != 2) throw InputError(fmt::format("is glTF {}; export it as glTF 2.0", word(4)));
  if (word(8) > bytes.size()) {
    throw InputError(fmt::format("is cut short: it has {} of its {} bytes", bytes.size(), word(8)));
  }
  const std::size_t json_end = 20 + word(12);
  if (json_end > word(8) || (json_end < word(8) && json_end + 8 + word(json_end) > word(8))) {
    throw InputError("has a chunk that runs past its end");
  }
  return {bytes.substr(20, word(12)),
          json_end < word(8) ? bytes.substr(json_end + 8, word(json_end)) : ""};
}

std::string json_text(const std::string& path, const std::string& bytes) {
  std::string text;
  try {
    text = decode_text(bytes, path);
  } catch (const InputError&) {
    text.clear();
  }
  if (text.starts_with("version https://git-lfs")) {
    throw InputError("is a Git LFS pointer, not the model; fetch it with git lfs pull");
  }
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string::npos || text[first] != '{') {
    throw InputError("is neither glTF nor GLB; export the model as glTF 2.0");
  }
  return text;
}

// In pieces, since tinygltf makes three copies of what it decodes.
std::string decode_data_uri(const DataSource& source) {
  constexpr std::size_t kPiece = 1 << 16;
  const std::string_view data = source.long_data.empty()
                                    ? std::string_view(source.uri).substr(source.uri.find(',') + 1)
                                    : source.long_data;
  std::string bytes;
  bytes.reserve(data.size() / 4 * 3 + 2);
  for (std::size_t at = 0; at < data.size(); at += kPiece) {
    Bytes piece;
    std::string type;
    tinygltf::DecodeDataURI(
        &piece, type,
        fmt::format("data:application/octet-stream;base64,{}", data.substr(at, kPiece)), 0, false);
    bytes.append(piece.begin(), piece.end());
  }
  return bytes;
}

double number_or(const Value& value, double fallback) {
  return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
}

double item_or(const Value& list, std::size_t index, double fallback) {
  return index < list.ArrayLen() ? number_or(list.Get(static_cast<int>(index)), fallback)
                                 : fallback;
}

// KHR_texture_transform scales, then turns, then offsets.
void transform_uvs(const Value& change, VertexColorTransform& color_transform) {
  const double turn = number_or(member(change, "rotation"), 0);
  const Value& scale = member(change, "scale");
  const Value& offset = member(change, "offset");
  color_transform.uv_set = index_or(member(change, "texCoord"), color_transform.uv_set);
  color_transform.uv_offset = {item_or(offset, 0, 0), item_or(offset, 1, 0)};
  color_transform.u_axis = Vec2{std::cos(turn), -std::sin(turn)} * item_or(scale, 0, 1);
  color_transform.v_axis = Vec2{std::sin(turn), std::cos(turn)} * item_or(scale, 1, 1);
}

TextureWrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return TextureWrap::kClamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? TextureWrap::kMirror
                                                       : TextureWrap::kRepeat;
}

}  // namespace

const Value& member(const std::map<std::string, Value>& extensions, const std::string& key) {
  static const Value kNull;
  const auto found = extensions.find(key);
  return found == extensions.end() ? kNull : found->second;
}

const Value& member(const Value& object, const std::string& key) {
  return member(object.Get<Value::Object>(), key);
}

int index_or(const Value& value, int fallback) {
  return value.IsInt() ? value.GetNumberAsInt() : fallback;
}

Document::Document(const std::string& path, std::string bytes, const ReadOptions& options)
    : bytes_(std::move(bytes)),
      external_files_(path, options.files),
      max_picture_texels_(options.max_picture_texels) {
  const bool is_binary = bytes_.starts_with("glTF");
  if (!is_binary) bytes_ = json_text(path, bytes_);
  const GlbChunks chunks = is_binary ? chunks_of_glb(bytes_) : GlbChunks{bytes_};
  sources_ = read_json(chunks.json, model_);
  add_buffers(chunks.binary);
  for (tinygltf::Mesh& mesh : model_.meshes) {
    for (tinygltf::Primitive& primitive : mesh.primitives)
      find_indices_and_draco_sources(primitive);
  }
}

// A buffer that only stands in for what meshopt decodes need not exist.
void Document::add_buffers(std::string_view binary_chunk) {
  std::set<int> fallbacks;
  std::set<int> needed;
  for (const tinygltf::BufferView& range : model_.bufferViews) {
    const Value& packed = member(range.extensions, kMeshopt);
    needed.insert(index_or(member(packed, "buffer"), range.buffer));
    if (packed.IsObject()) fallbacks.insert(range.buffer);
  }
  for (const DataSource& source : sources_.buffers) {
    const auto index = static_cast<int>(buffers_.size());
    if (fallbacks.contains(index) && !needed.contains(index)) {
      buffers_.emplace_back();
    } else {
      add_buffer(source, binary_chunk);
    }
  }
}

// `read_json` passes a primitive's indices as its extras.
void Document::find_indices_and_draco_sources(tinygltf::Primitive& primitive) {
  primitive.indices = index_or(primitive.extras, primitive.indices);
  if (const Value& draco = member(primitive.extensions, kDraco); draco.IsObject()) {
    const int packed = index_or(member(draco, "bufferView"), -1);
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    draco_sources_[primitive.indices] = {packed};
    for (const auto& [name, accessor] : primitive.attributes) {
      const int id = index_or(member(member(draco, "attributes"), name), -1);
      if (id >= 0) draco_sources_[accessor] = {packed, id};
    }
  } else if (primitive.indices != -1) {
    const tinygltf::Accessor& indices = item_at(model_.accessors, primitive.indices, "accessor");
    if (indices.bufferView != -1 || indices.sparse.isSparse) return;
    throw InputError(fmt::format(
        "accessor {} has no data for its indices; export the model without mesh compression",
        primitive.indices));
  }
}

void Document::count_decoded_bytes(std::size_t count, std::size_t size) {
  if (count > (kMaxDecodedBytes - decoded_bytes_) / size) {
    throw InputError(fmt::format("takes the compressed meshes past their limit of {} MiB, decoded",
                                 kMaxDecodedBytes / kMebibyte));
  }
  decoded_bytes_ += count * size;
}

void Document::add_buffer(const DataSource& source, std::string_view binary_chunk) {
  const bool is_file = !source.uri.empty() && !source.uri.starts_with("data:");
  const std::string name = is_file ? without_percent_escapes(source.uri) : "";
  try {
    const std::string_view bytes =
        source.uri.empty() ? binary_chunk.substr(0, source.length)
                           : loaded_.emplace_back(is_file ? external_files_.read_buffer(name)
                                                          : decode_data_uri(source));
    if (bytes.size() != source.length) {
      throw InputError(fmt::format("has {} bytes, where {} belong", bytes.size(), source.length));
    }
    buffers_.push_back(bytes_of(bytes));
  } catch (const InputError& error) {
    throw InputError(fmt::format("its buffer {} {}",
                                 is_file ? in_quotes(name) : std::to_string(buffers_.size()),
                                 error.what()));
  }
}

AccessorLayout Document::view(int index, std::size_t offset) {
  const tinygltf::BufferView& range = item_at(model_.bufferViews, index, "buffer view");
  if (const Value& packed = member(range.extensions, kMeshopt); packed.IsObject()) {
    if (!meshopt_views_.contains(index)) {
      count_decoded_bytes(meshopt_decoded_size(packed), 1);
      const int source = index_or(member(packed, "buffer"), -1);
      meshopt_views_.emplace(index, decode_meshopt(packed, item_at(buffers_, source, "buffer")));
    }
    return {meshopt_views_.at(index), offset, range.byteStride};
  }
  const ByteView buffer = item_at(buffers_, range.buffer, "buffer");
  if (range.byteOffset > buffer.size() || range.byteLength > buffer.size() - range.byteOffset) {
    throw InputError(fmt::format("uses buffer view {}, which runs past the {} bytes of its buffer",
                                 index, buffer.size()));
  }
  return {buffer.subspan(range.byteOffset, range.byteLength), offset, range.byteStride};
}

// Draco's own counts and types hold, since exporters get the accessors' wrong.
AccessorLayout Document::draco_layout(const DracoSource& source,
                                      const tinygltf::Accessor& accessor) {
  count_decoded_bytes(accessor.count, sizeof(float));
  if (!draco_arrays_.contains(source.view)) {
    const auto& arrays = draco_arrays_[source.view] =
        decode_draco(view(source.view, 0).bytes.value_or(ByteView()));
    for (const auto& [id, array] : arrays) count_decoded_bytes(array.bytes.size(), 1);
  }
  const std::map<int, DecodedArray>& arrays = draco_arrays_.at(source.view);
  const auto found = arrays.find(source.id);
  if (found == arrays.end()) throw InputError("is missing from its Draco data");
  AccessorLayout layout = found->second.layout;
  layout.bytes = found->second.bytes;
  layout.normalized = accessor.normalized;
  return layout;
}

Accessor Document::make_accessor(int index) {
  const tinygltf::Accessor& source = model_.accessors[static_cast<std::size_t>(index)];
  if (const auto draco = draco_sources_.find(index); draco != draco_sources_.end())
    return Accessor(draco_layout(draco->second, source));
  const auto filled = [&](AccessorLayout layout, std::size_t count) {
    layout.component_type = source.componentType;
    layout.components = static_cast<std::size_t>(
        tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(source.type)));
    layout.count = count;
    layout.normalized = source.normalized;
    return layout;
  };
  Accessor made(filled(
      source.bufferView == -1 ? AccessorLayout{} : view(source.bufferView, source.byteOffset),
      source.count));
  if (const auto& sparse = source.sparse; sparse.isSparse) {
    // A negative number turns into one that no buffer is large enough for.
    const auto size = [](int number) { return static_cast<std::size_t>(number); };
    AccessorLayout indices = view(sparse.indices.bufferView, size(sparse.indices.byteOffset));
    indices.component_type = sparse.indices.componentType;
    indices.count = size(sparse.count);
    made.replace(indices, filled(view(sparse.values.bufferView, size(sparse.values.byteOffset)),
                                 indices.count));
  }
  return made;
}

const Accessor& Document::accessor(int index, std::size_t min_components,
                                   std::size_t max_components) {
  item_at(model_.accessors, index, "accessor");
  try {
    if (!accessors_.contains(index)) accessors_.emplace(index, make_accessor(index));
    const Accessor& found = accessors_.at(index);
    if (found.components() >= min_components && found.components() <= max_components) return found;
    throw InputError(fmt::format("has {} numbers to an element, where {} belong",
                                 found.components(), max_components));
  } catch (const InputError& error) {
    throw InputError(fmt::format("accessor {} {}", index, error.what()));
  }
}

const Accessor* Document::attribute(const std::map<std::string, int>& attributes,
                                    const std::string& name, std::size_t min_components,
                                    std::size_t max_components) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? nullptr
                                   : &accessor(found->second, min_components, max_components);
}

LoadedMaterial Document::load_material(int material, std::vector<std::string>& warnings) {
  const tinygltf::Material& source = item_at(model_.materials, material, "material");
  const tinygltf::PbrMetallicRoughness& shading = source.pbrMetallicRoughness;
  LoadedMaterial made{{.double_sided = source.doubleSided,
                       .gloss = kMaxGloss * square(1 - saturate(shading.roughnessFactor))}};
  if (source.alphaMode == "MASK") made.material.alpha_cutoff = source.alphaCutoff;
  if (source.alphaMode == "BLEND") made.material.alpha_cutoff = kMinBlendedOpacity;

  // Older files have their colors in an extension.
  const Value& specular_glossiness =
      member(source.extensions, "KHR_materials_pbrSpecularGlossiness");
  const Value& diffuse = member(specular_glossiness, "diffuseTexture");
  VertexColorTransform& color_transform = made.color_transform;
  for (std::size_t i = 0; i < std::min<std::size_t>(shading.baseColorFactor.size(), 4); ++i) {
    color_transform.factor[i] =
        item_or(member(specular_glossiness, "diffuseFactor"), i, shading.baseColorFactor[i]);
  }
  const tinygltf::TextureInfo& base = shading.baseColorTexture;
  color_transform.uv_set = index_or(member(diffuse, "texCoord"), base.texCoord);
  transform_uvs(diffuse.IsObject() ? member(member(diffuse, "extensions"), "KHR_texture_transform")
                                   : member(base.extensions, "KHR_texture_transform"),
                color_transform);
  const int texture = index_or(member(diffuse, "index"), base.index);
  if (texture != -1) add_texture(texture, made.material, warnings);
  return made;
}

void Document::add_texture(int texture, Material& material, std::vector<std::string>& warnings) {
  const tinygltf::Texture& source = item_at(model_.textures, texture, "texture");
  if (source.sampler != -1) {
    const tinygltf::Sampler& sampler = item_at(model_.samplers, source.sampler, "sampler");
    material.wrap = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
    material.smooth = sampler.magFilter != TINYGLTF_TEXTURE_FILTER_NEAREST;
  }
  const int index =
      index_or(member(member(source.extensions, "EXT_texture_webp"), "source"), source.source);
  if (index == -1) {
    warnings.push_back(
        fmt::format("texture {} has no PNG, JPEG or WebP picture, so it is left out", texture));
    return;
  }
  const std::string& uri = item_at(sources_.images, index, "image").uri;
  if (!images_.contains(index)) {
    std::shared_ptr<const Image>& image = images_[index];
    try {
      image = std::make_shared<const Image>(read_image(index));
    } catch (const InputError& error) {
      const bool is_file = !uri.empty() && !uri.starts_with("data:");
      warnings.push_back(fmt::format(
          "the picture {} {}, so its texture is left out",
          is_file ? in_quotes(without_percent_escapes(uri)) : std::to_string(index), error.what()));
    }
  }
  material.image = images_[index];
}

// Each gets an equal share of the memory for pictures.
Image Document::read_image(int index) {
  const DataSource& source = sources_.images[static_cast<std::size_t>(index)];
  std::string bytes;
  if (source.view == -1) {
    bytes = source.uri.starts_with("data:")
                ? decode_data_uri(source)
                : external_files_.read_picture(without_percent_escapes(source.uri));
  }
  return decode_image(
      source.view == -1 ? bytes_of(bytes) : view(source.view, 0).bytes.value_or(ByteView()),
      std::clamp<std::size_t>(kMaxDocumentTexels / sources_.images.size(), 1, max_picture_texels_));
}

}  // namespace switchback::gltf
