// tinygltf takes up to 800 bytes of memory for a byte of JSON. So the JSON is first cut down to the
// keys that are used, and its cost is added up. tinygltf then gets each list in small batches.
#include "common/content/gltf/json_reader.h"

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "common/content/gltf/compression.h"
#include "common/content/text/text_file.h"
#include "common/core/error.h"

namespace switchback::gltf {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMaxJsonDepth = 64;
constexpr std::size_t kMaxJsonMemory = 200 * kMebibyte;
constexpr std::size_t kBatchValues = 10'000;

// The bytes that an item of each list takes, in tinygltf and in the scene.
const std::map<std::string_view, std::size_t> kItemCosts{
    {"accessors", 560},  {"buffers", 300}, {"bufferViews", 350}, {"images", 500},
    {"materials", 2600}, {"meshes", 500},  {"nodes", 850},       {"samplers", 320},
    {"scenes", 330},     {"skins", 400},   {"textures", 450}};

// Any other key is dropped with its value, unless it names an attribute.
const std::set<std::string_view> kUsedKeys{"EXT_mesh_gpu_instancing",
                                           "EXT_meshopt_compression",
                                           "EXT_texture_webp",
                                           "KHR_draco_mesh_compression",
                                           "KHR_materials_pbrSpecularGlossiness",
                                           "KHR_texture_transform",
                                           "alphaCutoff",
                                           "alphaMode",
                                           "asset",
                                           "attributes",
                                           "baseColorFactor",
                                           "baseColorTexture",
                                           "buffer",
                                           "bufferView",
                                           "byteLength",
                                           "byteOffset",
                                           "byteStride",
                                           "children",
                                           "componentType",
                                           "count",
                                           "diffuseFactor",
                                           "diffuseTexture",
                                           "doubleSided",
                                           "extensions",
                                           "extensionsRequired",
                                           "filter",
                                           "index",
                                           "indices",
                                           "inverseBindMatrices",
                                           "joints",
                                           "magFilter",
                                           "material",
                                           "matrix",
                                           "mesh",
                                           "mode",
                                           "name",
                                           "nodes",
                                           "normalized",
                                           "offset",
                                           "pbrMetallicRoughness",
                                           "primitives",
                                           "rotation",
                                           "roughnessFactor",
                                           "sampler",
                                           "scale",
                                           "scene",
                                           "skin",
                                           "source",
                                           "sparse",
                                           "targets",
                                           "texCoord",
                                           "translation",
                                           "type",
                                           "uri",
                                           "values",
                                           "version",
                                           "weights",
                                           "wrapS",
                                           "wrapT"};

// The bytes that each value within a key's value takes, or 0 if no more than those around it.
std::size_t cost_within(std::string_view key) {
  if (key == "extensions" || key == "indices" || key == "pbrMetallicRoughness") return 240;
  return key == "attributes" || key == "targets" || key == "joints" || key == "extensionsRequired"
             ? 100
             : 0;
}

struct JsonBatches {
  std::vector<std::string> batches;  // items, each with a comma after it
  std::size_t count = 0;
};

class JsonFilter final : public Json::json_sax_t {
 public:
  std::string head;  // all but the lists
  std::map<std::string, JsonBatches> lists;
  DataSources sources;

  bool null() override { return scalar("null"); }
  bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) override { return scalar(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) override {
    if (DataSource* source = source_with("byteLength")) source->length = value;
    if (DataSource* source = source_with("bufferView")) source->view = static_cast<int>(value);
    return scalar(std::to_string(value));
  }
  // tinygltf overlooks an index that is written as 2.0, which glTF allows.
  bool number_float(double value, const std::string& text) override {
    if (value != std::floor(value) || std::abs(value) > 1e15) return scalar(text);
    return value < 0 ? number_integer(static_cast<std::int64_t>(value))
                     : number_unsigned(static_cast<std::uint64_t>(value));
  }
  bool string(std::string& value) override {
    if (DataSource* source = source_with("uri")) source->uri = std::exchange(value, {});
    if (is_dropped()) return true;
    charge(3 * value.size());
    return scalar(Json(value).dump());
  }
  bool binary(Json::binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open('{'); }
  bool start_array(std::size_t /*size*/) override { return open('['); }
  bool end_object() override { return close('}'); }
  bool end_array() override { return close(']'); }
  bool key(std::string& name) override {
    key_ = std::move(name);
    return true;
  }
  // After the place, the message quotes the file, which need not be a model.
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view text = error.what();
    const std::string_view start = text.substr(0, text.find(':'));
    throw InputError(fmt::format("is not valid glTF: bad JSON{}",
                                 start.substr(std::min(start.find(" at line "), start.size()))));
  }

 private:
  // An open object or array.
  struct Scope {
    bool is_object = false;
    bool is_dropped = false;
    bool has_attributes = false;
    std::size_t value_cost = 0;
  };

  bool is_dropped() const {
    const Scope& scope = scopes_.back();
    return scope.is_dropped ||
           (scope.is_object && !scope.has_attributes && !kUsedKeys.contains(key_));
  }
  bool is_item() const { return !list_.empty() && scopes_.size() == 3; }
  std::vector<DataSource>* source_list() {
    if (list_ == "buffers") return &sources.buffers;
    return list_ == "images" ? &sources.images : nullptr;
  }
  DataSource* source_with(std::string_view key) {
    return scopes_.size() == 4 && key_ == key && source_list() ? &source_list()->back() : nullptr;
  }

  // A value also takes 128 bytes while its batch is parsed.
  void charge(std::size_t bytes) {
    cost_ += bytes;
    if (cost_ + 128 * largest_batch_ <= kMaxJsonMemory) return;
    throw InputError(fmt::format(
        "has too many nodes, meshes and materials to read in {} MiB; join some, or split the model",
        kMaxJsonMemory / kMebibyte));
  }

  void start_item() {
    JsonBatches& list = lists[list_];
    if (list.batches.empty() || batch_values_ > kBatchValues) {
      list.batches.emplace_back();
      batch_values_ = 0;
    }
    text_ = &list.batches.back();
    ++list.count;
    if (source_list() != nullptr) source_list()->emplace_back();
    charge(kItemCosts.at(list_));
  }

  void start_value(std::string_view text) {
    const Scope& scope = scopes_.back();
    if (is_item()) start_item();
    const std::size_t before = text_->size();
    // tinygltf would look for the accessor of a primitive's indices, so they pass as its extras.
    if (scope.is_object) {
      *text_ += Json(list_ == "meshes" && key_ == "indices" ? "extras" : key_).dump() + ':';
    }
    *text_ += text;
    largest_batch_ = std::max(largest_batch_, ++batch_values_);
    // A number in a list takes 8 bytes, and tinygltf keeps a second copy of a material's members.
    const std::size_t least = scope.is_object ? (list_ == "materials" ? 200 : 0) : 16;
    charge(std::max(scope.value_cost, least) + (scope.has_attributes ? key_.size() : 0) +
           (text_->size() - before) / 2);
  }

  bool scalar(std::string_view text) {
    if (is_dropped()) return true;
    start_value(text);
    *text_ += ',';
    return true;
  }

  bool open(char bracket) {
    if (scopes_.size() > kMaxJsonDepth) throw InputError("has JSON that is nested too deep");
    const Scope outer = scopes_.back();
    Scope scope{bracket == '{', is_dropped(), !outer.is_object && outer.has_attributes,
                outer.value_cost};
    if (scopes_.size() == 2 && outer.is_object && bracket == '[' && kItemCosts.contains(key_)) {
      list_ = key_;
      scope.is_dropped = false;
    } else if (!scope.is_dropped) {
      start_value({&bracket, 1});
      if (outer.is_object) {
        scope.has_attributes = key_ == "attributes" || key_ == "targets";
        scope.value_cost = std::max(scope.value_cost, cost_within(key_));
      } else if (list_ == "meshes" && scopes_.size() == 5) {
        charge(2 * sizeof(tinygltf::Primitive));
      }
    }
    scopes_.push_back(scope);
    return true;
  }

  bool close(char bracket) {
    if (is_item()) {
      list_.clear();
      text_ = &head;
    } else if (!scopes_.back().is_dropped) {
      if (text_->back() == ',') text_->pop_back();
      *text_ += {bracket, ','};
    }
    scopes_.pop_back();
    return true;
  }

  std::vector<Scope> scopes_{1};  // the file, its object, a list, an item, and so on
  std::string key_;
  std::string list_;  // that is open, if any
  std::string* text_ = &head;
  std::size_t cost_ = 0;
  std::size_t batch_values_ = 0;
  std::size_t largest_batch_ = 0;
};

// The parser would hold three copies of a long data URI. So its data goes to `cut`, and leaves a
// mark with its number.
constexpr std::string_view kCutMark = ";base64,#";
std::string without_long_data(std::string_view json, std::vector<std::string_view>& cut) {
  constexpr std::string_view kStart = kCutMark.substr(0, kCutMark.size() - 1);
  constexpr std::size_t kLong = 4096;
  std::string rest;
  std::size_t copied = 0;
  for (std::size_t at = json.find(kStart); at < json.size(); at = json.find(kStart, at)) {
    const std::size_t first = at + kStart.size();
    at = json.find('"', first);
    const std::string_view data = json.substr(first, at - first);
    if (at > json.size() || data.size() < kLong || data.find('\\') < data.size()) continue;
    rest.append(json.substr(copied, first - copied)).append(fmt::format("#{}", cut.size()));
    cut.push_back(data);
    copied = at;
  }
  return cut.empty() ? rest : std::move(rest.append(json.substr(copied)));
}

void restore_long_data(std::vector<DataSource>& sources, const std::vector<std::string_view>& cut) {
  for (DataSource& source : sources) {
    const std::size_t mark = source.uri.find(kCutMark);
    if (mark == std::string::npos) continue;
    const std::string_view digits = std::string_view(source.uri).substr(mark + kCutMark.size());
    std::size_t index = cut.size();
    std::from_chars(digits.begin(), digits.end(), index);
    if (index < cut.size()) source.long_data = cut[index];
  }
}

tinygltf::Model parse(const std::string& json) {
  constexpr std::size_t kMaxReasonBytes = 200;
  tinygltf::Model model;
  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, json.data(),
                                                static_cast<unsigned>(json.size()), "")) {
    throw InputError("is not valid glTF: " +
                     error.substr(0, std::min(error.find('\n'), kMaxReasonBytes)));
  }
  return model;
}

void check_extensions(const std::vector<std::string>& required) {
  for (const std::string& name : required) {
    // One that only changes shading or a picture's format costs at most a texture.
    if (name.starts_with("KHR_materials_") || name.starts_with("KHR_texture_") ||
        name.starts_with("EXT_texture_") || name == "KHR_lights_punctual" ||
        name == "KHR_mesh_quantization" || name == "EXT_mesh_gpu_instancing" || name == kDraco ||
        name == kMeshopt) {
      continue;
    }
    throw InputError(fmt::format(
        "needs the extension {}, which Switchback does not read; export it without {}",
        in_quotes(name), name.ends_with("_compression") ? "that, or with Draco" : "that"));
  }
}

}  // namespace

DataSources read_json(std::string_view json, tinygltf::Model& model) {
  using tinygltf::Model;
  JsonFilter filter;
  std::vector<std::string_view> cut;
  const std::string rest = without_long_data(json, cut);
  if (!cut.empty()) json = rest;
  Json::sax_parse(json.begin(), json.end(), &filter);
  restore_long_data(filter.sources.buffers, cut);
  restore_long_data(filter.sources.images, cut);

  filter.head.pop_back();
  model = parse(filter.head);
  check_extensions(model.extensionsRequired);
  if (const std::string& version = model.asset.version; !version.empty() && version[0] != '2') {
    throw InputError(fmt::format("is glTF {}; export it as glTF 2.0", in_quotes(version)));
  }
  const auto read = [&](const char* name, auto items) {
    JsonBatches list = std::move(filter.lists[name]);
    (model.*items).reserve(list.count);
    for (std::string& batch : list.batches) {
      batch.pop_back();
      Model part = parse(fmt::format(R"({{"asset":{{"version":"2.0"}},"{}":[{}]}})", name, batch));
      std::ranges::move(part.*items, std::back_inserter(model.*items));
    }
  };
  read("accessors", &Model::accessors);
  read("bufferViews", &Model::bufferViews);
  read("materials", &Model::materials);
  read("meshes", &Model::meshes);
  read("nodes", &Model::nodes);
  read("samplers", &Model::samplers);
  read("scenes", &Model::scenes);
  read("skins", &Model::skins);
  read("textures", &Model::textures);
  return std::move(filter.sources);
}

}  // namespace switchback::gltf
