// Decodes compressed geometry, through Draco and meshoptimizer. All of it throws InputError with
// the reason.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "common/content/gltf/accessor.h"
#include "common/core/bytes.h"

namespace tinygltf {
class Value;
}

namespace switchback::gltf {

inline constexpr const char* kDraco = "KHR_draco_mesh_compression";
inline constexpr const char* kMeshopt = "EXT_meshopt_compression";

struct DecodedArray {
  Bytes bytes;
  AccessorLayout layout;  // all but its bytes
};

// The attributes of a primitive by their ids, and its indices.
inline constexpr int kDracoIndices = -1;
std::map<int, DecodedArray> decode_draco(ByteView bytes);

// Both take a buffer view's extension.
std::size_t meshopt_decoded_size(const tinygltf::Value& extension);
Bytes decode_meshopt(const tinygltf::Value& extension, ByteView buffer);

}  // namespace switchback::gltf
