// Reads the JSON of a glTF file in bounded memory, and only what Switchback uses of it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tinygltf {
class Model;
}

namespace switchback::gltf {

// Where the bytes of a buffer or of a picture are.
struct DataSource {
  std::string uri;
  std::string_view long_data;  // the base64 of a long data URI, which stays in the JSON
  std::size_t length = 0;      // of a buffer
  int view = -1;               // of a picture
};

struct DataSources {
  std::vector<DataSource> buffers;
  std::vector<DataSource> images;
};

// Fills in the model, but for its buffers and images. Throws InputError with the reason.
DataSources read_json(std::string_view json, tinygltf::Model& model);

}  // namespace switchback::gltf
