// A glTF or GLB file as tinygltf parses it, with checked access to its data and its materials.
#pragma once

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/gltf/accessor.h"
#include "common/content/gltf/compression.h"
#include "common/content/gltf/external_files.h"
#include "common/content/gltf/json_reader.h"
#include "common/content/gltf/scene.h"

namespace switchback::gltf {

// A material's color factor and texture transform, which are applied to its vertices.
struct VertexColorTransform {
  Accessor::Element factor{1, 1, 1, 1};
  int uv_set = 0;
  Vec2 uv_offset;
  Vec2 u_axis{1, 0};
  Vec2 v_axis{0, 1};
};

struct LoadedMaterial {
  Material material;
  VertexColorTransform color_transform;
};

// Everything here throws InputError with the reason, and without the file's name.
class Document {
 public:
  Document(const std::string& path, std::string bytes, const ReadOptions& options);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  const tinygltf::Model& model() const { return model_; }
  // Its elements must have from `min_components` to `max_components` components.
  const Accessor& accessor(int index, std::size_t min_components, std::size_t max_components);
  // The same for one of a primitive's attributes, or of a morph target's. Null if it has none.
  const Accessor* attribute(const std::map<std::string, int>& attributes, const std::string& name,
                            std::size_t min_components, std::size_t max_components);
  // Decodes its texture. One that cannot be read adds a warning.
  LoadedMaterial load_material(int material, std::vector<std::string>& warnings);

 private:
  // Where an accessor's data is among that which Draco decodes from a buffer view.
  struct DracoSource {
    int view = -1;
    int id = kDracoIndices;
  };

  void add_buffers(std::string_view binary_chunk);
  void add_buffer(const DataSource& source, std::string_view binary_chunk);
  void find_indices_and_draco_sources(tinygltf::Primitive& primitive);
  void count_decoded_bytes(std::size_t count, std::size_t size);
  AccessorLayout view(int index, std::size_t offset);
  AccessorLayout draco_layout(const DracoSource& source, const tinygltf::Accessor& accessor);
  Accessor make_accessor(int index);
  void add_texture(int texture, Material& material, std::vector<std::string>& warnings);
  Image read_image(int index);

  std::string bytes_;
  tinygltf::Model model_;
  ExternalFiles external_files_;
  DataSources sources_;
  std::deque<std::string> loaded_;  // the buffers that are not in `bytes_`
  std::vector<ByteView> buffers_;
  std::map<int, DracoSource> draco_sources_;  // by accessor
  // These two are by buffer view.
  std::map<int, std::map<int, DecodedArray>> draco_arrays_;
  std::map<int, Bytes> meshopt_views_;
  std::size_t decoded_bytes_ = 0;
  std::size_t max_picture_texels_;
  std::map<int, Accessor> accessors_;
  std::map<int, std::shared_ptr<const Image>> images_;
};

template <class T>
const T& item_at(const std::vector<T>& list, int index, std::string_view noun) {
  if (index >= 0 && static_cast<std::size_t>(index) < list.size()) {
    return list[static_cast<std::size_t>(index)];
  }
  throw InputError(fmt::format("uses {} {}, but has {}, counted from 0", noun, index, list.size()));
}

// Within an extension's JSON. What is absent, or of another type, is a null value or the fallback.
const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key);
const tinygltf::Value& member(const std::map<std::string, tinygltf::Value>& extensions,
                              const std::string& key);
int index_or(const tinygltf::Value& value, int fallback);

}  // namespace switchback::gltf
