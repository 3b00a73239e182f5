#include "common/content/gltf/document.h"

#include <tiny_gltf.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

#include "common/content/text/text_file.h"
#include "common/core/scalar.h"

namespace switchback::gltf {
namespace {

using tinygltf::Value;

constexpr int kDeepestJson = 64;
// tinygltf makes up to a kilobyte of each, from as little as two bytes.
constexpr std::size_t kMostJsonObjects = 500'000;
constexpr std::size_t kMostJsonValues = 5'000'000;
constexpr double kLeastBlendedOpacity = 0.1;
constexpr double kGlossOfAMirror = 0.7;

// The JSON of a GLB file, once its chunks are known to lie within it.
std::span<char> json_chunk(std::span<char> bytes) {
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
  return bytes.subspan(20, word(12));
}

// tinygltf refuses a primitive whose indices have no buffer view, as sparse ones need not. So the
// number of their accessor goes through it as the primitive's "extras", in place of the file's own,
// which nothing reads. `json` starts at a string's opening quote.
void hide_indices(std::span<char> json) {
  const std::string_view text(json.data(), json.size());
  const auto value_after = [&](std::string_view key) {
    constexpr std::string_view kSpaces = " \t\r\n";
    if (!text.starts_with(key)) return '\0';
    const std::size_t colon = text.find_first_not_of(kSpaces, key.size());
    if (colon == std::string_view::npos || text[colon] != ':') return '\0';
    const std::size_t value = text.find_first_not_of(kSpaces, colon + 1);
    return value == std::string_view::npos ? '\0' : text[value];
  };
  if (value_after(R"("extras")") != '\0') {
    std::ranges::copy(std::string_view(R"("unused")"), json.begin());
  } else if (const char first = value_after(R"("indices")"); first >= '0' && first <= '9') {
    std::ranges::copy(std::string_view(R"("extras" )"), json.begin());
  }
}

void restore_indices(tinygltf::Model& model) {
  for (tinygltf::Mesh& mesh : model.meshes) {
    for (tinygltf::Primitive& primitive : mesh.primitives) {
      primitive.indices = index_or(primitive.extras, primitive.indices);
      if (primitive.indices == -1) continue;
      const tinygltf::Accessor& indices = item_at(model.accessors, primitive.indices, "accessor");
      if (indices.bufferView != -1 || indices.sparse.isSparse) continue;
      throw InputError(fmt::format(
          "accessor {} has no data for its indices; export the model without mesh compression",
          primitive.indices));
    }
  }
}

// tinygltf recurses as deep as the JSON goes. It also overlooks an index that is written as 2.0,
// which glTF allows, so such a fraction is blanked out.
void prepare_json(std::span<char> json) {
  const std::string_view text(json.data(), json.size());
  int depth = 0;
  std::size_t objects = 0;
  std::size_t values = 0;
  bool in_text = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (c == '\\') ++i;
    if (c == '"') in_text = !in_text;
    if (c == '"' && in_text) hide_indices(json.subspan(i));
    if (in_text) continue;
    depth += (c == '[' || c == '{' ? 1 : 0) - (c == ']' || c == '}' ? 1 : 0);
    if (depth > kDeepestJson) throw InputError("has JSON that is nested too deep");
    objects += c == '{' ? 1 : 0;
    values += c == ',' || c == '[' ? 1 : 0;
    if (objects > kMostJsonObjects || values > kMostJsonValues) {
      throw InputError(fmt::format("has JSON over the limit of {} objects and {} values",
                                   kMostJsonObjects, kMostJsonValues));
    }
    if (c != '.') continue;
    const std::size_t end = text.find_first_not_of('0', i + 1);
    if (end != std::string_view::npos && end == text.find_first_not_of("0123456789eE", i + 1)) {
      std::ranges::fill(json.subspan(i, end - i), ' ');
    }
  }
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

void check_extensions(const std::vector<std::string>& required) {
  for (const std::string& name : required) {
    // One that only changes shading or a picture's format costs at most a texture.
    if (name.starts_with("KHR_materials_") || name.starts_with("KHR_texture_") ||
        name.starts_with("EXT_texture_") || name == "KHR_lights_punctual" ||
        name == "KHR_mesh_quantization" || name == "EXT_mesh_gpu_instancing") {
      continue;
    }
    throw InputError(
        fmt::format("needs the extension {}, which Switchback does not read; export it without {}",
                    in_quotes(name), name.ends_with("_compression") ? "mesh compression" : "that"));
  }
}

// What tinygltf's callbacks share.
struct Reading {
  const tinygltf::Model& model;
  Neighbors& neighbors;
  std::string refusal;
};

// tinygltf reads buffers before their views, and pictures after. Those wait until they are used.
bool is_buffer(const std::string& uri, void* data) {
  const Reading& reading = *static_cast<Reading*>(data);
  return reading.model.bufferViews.empty() && !uri.empty();
}

bool read_buffer(Bytes* into, std::string* /*error*/, const std::string& uri, void* data) {
  Reading& reading = *static_cast<Reading*>(data);
  try {
    append(*into, bytes_of(reading.neighbors.read_buffer(uri)));
    return true;
  } catch (const InputError& error) {
    reading.refusal = fmt::format("its buffer {} {}", in_quotes(uri), error.what());
    return false;
  }
}

// The range of a picture in a buffer view is not yet checked, so it stays where it is.
bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                  std::string* /*warning*/, int /*width*/, int /*height*/,
                  const unsigned char* bytes, int size, void* /*data*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

double number_or(const Value& value, double fallback) {
  return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
}

double item_or(const Value& list, std::size_t index, double fallback) {
  return index < list.ArrayLen() ? number_or(list.Get(static_cast<int>(index)), fallback)
                                 : fallback;
}

// KHR_texture_transform scales, then turns, then offsets.
void transform_uvs(const Value& change, Coloring& coloring) {
  const double turn = number_or(member(change, "rotation"), 0);
  const Value& scale = member(change, "scale");
  const Value& offset = member(change, "offset");
  coloring.uv_set = index_or(member(change, "texCoord"), coloring.uv_set);
  coloring.uv_offset = {item_or(offset, 0, 0), item_or(offset, 1, 0)};
  coloring.u_axis = Vec2{std::cos(turn), -std::sin(turn)} * item_or(scale, 0, 1);
  coloring.v_axis = Vec2{std::sin(turn), std::cos(turn)} * item_or(scale, 1, 1);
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

Document::Document(const std::string& path, std::string bytes, std::vector<std::string>* files)
    : model_(std::make_unique<tinygltf::Model>()), neighbors_(path, files) {
  parse(path, std::move(bytes));
}

Document::~Document() = default;

void Document::parse(const std::string& path, std::string bytes) {
  const bool is_binary = bytes.starts_with("glTF");
  if (!is_binary) bytes = json_text(path, bytes);
  prepare_json(is_binary ? json_chunk(bytes) : std::span(bytes));

  Reading reading{*model_, neighbors_};
  tinygltf::TinyGLTF parser;
  const auto unchanged = [](const std::string& uri, void* /*data*/) { return uri; };
  parser.SetFsCallbacks({is_buffer, unchanged, read_buffer, nullptr, &reading});
  parser.SetImageLoader(keep_encoded, nullptr);
  std::string error;
  std::string warning;
  bool parsed = false;
  try {
    parsed = is_binary ? parser.LoadBinaryFromMemory(model_.get(), &error, &warning,
                                                     bytes_of(bytes).data(),
                                                     static_cast<unsigned>(bytes.size()))
                       : parser.LoadASCIIFromString(model_.get(), &error, &warning, bytes.data(),
                                                    static_cast<unsigned>(bytes.size()), "");
  } catch (const std::out_of_range&) {
    error = "a buffer is empty";
  }
  // Either of these explains a failure better than its symptom does.
  check_extensions(model_->extensionsRequired);
  if (const std::string& version = model_->asset.version; !version.empty() && version[0] != '2') {
    throw InputError(fmt::format("is glTF {}; export it as glTF 2.0", in_quotes(version)));
  }
  if (!reading.refusal.empty()) throw InputError(reading.refusal);
  constexpr std::size_t kLongestReason = 200;
  // After the place, the JSON parser's message quotes the file, which need not be a model.
  if (error.starts_with("[json.exception")) {
    const std::size_t place = error.find("at line ");
    error = place == std::string::npos
                ? "bad JSON"
                : "bad JSON " + error.substr(place, error.find(':', place) - place);
  }
  if (!parsed) {
    throw InputError("is not valid glTF: " +
                     error.substr(0, std::min(error.find('\n'), kLongestReason)));
  }
  restore_indices(*model_);
}

Layout Document::view(int index, std::size_t offset) const {
  const tinygltf::BufferView& range = item_at(model_->bufferViews, index, "buffer view");
  const ByteView buffer = item_at(model_->buffers, range.buffer, "buffer").data;
  if (range.byteOffset > buffer.size() || range.byteLength > buffer.size() - range.byteOffset) {
    throw InputError(fmt::format("uses buffer view {}, which runs past the {} bytes of its buffer",
                                 index, buffer.size()));
  }
  return {buffer.subspan(range.byteOffset, range.byteLength), offset, range.byteStride};
}

Accessor Document::make_accessor(int index) const {
  const tinygltf::Accessor& source = model_->accessors[static_cast<std::size_t>(index)];
  const auto filled = [&](Layout layout, std::size_t count) {
    layout.component_type = source.componentType;
    layout.components = static_cast<std::size_t>(
        tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(source.type)));
    layout.count = count;
    layout.normalized = source.normalized;
    return layout;
  };
  Accessor made(
      filled(source.bufferView == -1 ? Layout{} : view(source.bufferView, source.byteOffset),
             source.count));
  if (const auto& sparse = source.sparse; sparse.isSparse) {
    // A negative number turns into one that no buffer is large enough for.
    const auto size = [](int number) { return static_cast<std::size_t>(number); };
    Layout indices = view(sparse.indices.bufferView, size(sparse.indices.byteOffset));
    indices.component_type = sparse.indices.componentType;
    indices.count = size(sparse.count);
    made.replace(indices, filled(view(sparse.values.bufferView, size(sparse.values.byteOffset)),
                                 indices.count));
  }
  return made;
}

const Accessor& Document::accessor(int index, std::size_t least, std::size_t most) {
  item_at(model_->accessors, index, "accessor");
  try {
    if (!accessors_.contains(index)) accessors_.emplace(index, make_accessor(index));
    const Accessor& found = accessors_.at(index);
    if (found.components() >= least && found.components() <= most) return found;
    throw InputError(
        fmt::format("has {} numbers to an element, where {} belong", found.components(), most));
  } catch (const InputError& error) {
    throw InputError(fmt::format("accessor {} {}", index, error.what()));
  }
}

const Accessor* Document::attribute(const std::map<std::string, int>& attributes,
                                    const std::string& name, std::size_t least, std::size_t most) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? nullptr : &accessor(found->second, least, most);
}

Paint Document::paint(int material, std::vector<std::string>& warnings) {
  const tinygltf::Material& source = item_at(model_->materials, material, "material");
  const tinygltf::PbrMetallicRoughness& shading = source.pbrMetallicRoughness;
  Paint made{{.double_sided = source.doubleSided,
              .gloss = kGlossOfAMirror * square(1 - saturate(shading.roughnessFactor))}};
  if (source.alphaMode == "MASK") made.material.least_opacity = source.alphaCutoff;
  if (source.alphaMode == "BLEND") made.material.least_opacity = kLeastBlendedOpacity;

  // Older files have their colors in an extension.
  const Value& older = member(source.extensions, "KHR_materials_pbrSpecularGlossiness");
  const Value& diffuse = member(older, "diffuseTexture");
  Coloring& coloring = made.coloring;
  for (std::size_t i = 0; i < std::min<std::size_t>(shading.baseColorFactor.size(), 4); ++i) {
    coloring.factor[i] = item_or(member(older, "diffuseFactor"), i, shading.baseColorFactor[i]);
  }
  const tinygltf::TextureInfo& base = shading.baseColorTexture;
  coloring.uv_set = index_or(member(diffuse, "texCoord"), base.texCoord);
  transform_uvs(diffuse.IsObject() ? member(member(diffuse, "extensions"), "KHR_texture_transform")
                                   : member(base.extensions, "KHR_texture_transform"),
                coloring);
  const int texture = index_or(member(diffuse, "index"), base.index);
  if (texture != -1) add_texture(texture, made.material, warnings);
  return made;
}

void Document::add_texture(int texture, Material& material, std::vector<std::string>& warnings) {
  const tinygltf::Texture& source = item_at(model_->textures, texture, "texture");
  if (source.sampler != -1) {
    const tinygltf::Sampler& sampler = item_at(model_->samplers, source.sampler, "sampler");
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
  const std::string& uri = item_at(model_->images, index, "image").uri;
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

Image Document::read_image(int index) {
  const tinygltf::Image& image = model_->images[static_cast<std::size_t>(index)];
  if (image.bufferView != -1)
    return decode_image(view(image.bufferView, 0).bytes.value_or(ByteView()));
  if (!image.image.empty()) return decode_image(image.image);
  if (!image.uri.starts_with("data:")) {
    return decode_image(bytes_of(neighbors_.read_picture(without_percent_escapes(image.uri))));
  }
  // tinygltf decodes only the media types that it knows, and WebP is not one.
  Bytes bytes;
  std::string type;
  tinygltf::DecodeDataURI(
      &bytes, type,
      "data:application/octet-stream;base64," + image.uri.substr(image.uri.find(',') + 1), 0,
      false);
  return decode_image(bytes);
}

}  // namespace switchback::gltf
