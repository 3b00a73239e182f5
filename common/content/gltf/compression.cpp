#include "common/content/gltf/compression.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "common/content/gltf/document.h"
#include "common/core/error.h"

namespace switchback::gltf {
namespace {

DecodedArray array_of(const draco::Mesh& mesh, const draco::PointAttribute& attribute) {
  // glTF numbers its integer types in Draco's order, and refuses the others by their numbers.
  const draco::DataType type = attribute.data_type();
  const int component_type = type == draco::DT_FLOAT32 ? TINYGLTF_COMPONENT_TYPE_FLOAT
                             : type <= draco::DT_UINT32
                                 ? TINYGLTF_COMPONENT_TYPE_BYTE + type - draco::DT_INT8
                                 : 0;
  const auto stride = static_cast<std::size_t>(attribute.byte_stride());
  DecodedArray array{Bytes(stride * mesh.num_points()),
                     {.stride = stride,
                      .component_type = component_type,
                      .components = attribute.num_components(),
                      .count = mesh.num_points()}};
  for (std::uint32_t i = 0; i < mesh.num_points(); ++i)
    attribute.GetMappedValue(draco::PointIndex(i), &array.bytes[stride * i]);
  return array;
}

DecodedArray indices_of(const draco::Mesh& mesh) {
  constexpr std::size_t kFaceSize = 3 * sizeof(std::uint32_t);
  DecodedArray array{Bytes(kFaceSize * mesh.num_faces()),
                     {.component_type = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT,
                      .count = std::size_t{3} * mesh.num_faces()}};
  for (std::uint32_t i = 0; i < mesh.num_faces(); ++i) {
    const auto& [a, b, c] = mesh.face(draco::FaceIndex(i));
    const std::array<std::uint32_t, 3> corners{a.value(), b.value(), c.value()};
    std::memcpy(&array.bytes[kFaceSize * i], corners.data(), kFaceSize);
  }
  return array;
}

std::size_t size_in(const tinygltf::Value& extension, const char* key) {
  return static_cast<std::size_t>(std::max(index_or(member(extension, key), 0), 0));
}

// meshoptimizer asserts that the sizes are those which the extension allows.
bool decode_elements(const std::string& mode, std::size_t stride, ByteView from, Bytes& into) {
  const std::size_t count = into.size() / stride;
  if (mode == "ATTRIBUTES" && stride % 4 == 0 && stride <= 256)
    return meshopt_decodeVertexBuffer(into.data(), count, stride, from.data(), from.size()) == 0;
  if (stride != 2 && stride != 4) return false;
  if (mode == "TRIANGLES" && count % 3 == 0)
    return meshopt_decodeIndexBuffer(into.data(), count, stride, from.data(), from.size()) == 0;
  return mode == "INDICES" &&
         meshopt_decodeIndexSequence(into.data(), count, stride, from.data(), from.size()) == 0;
}

bool undo_filter(const std::string& filter, std::size_t stride, Bytes& bytes) {
  const std::size_t count = bytes.size() / stride;
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else {
    return filter.empty() || filter == "NONE";
  }
  return true;
}

}  // namespace

std::map<int, DecodedArray> decode_draco(ByteView bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok())
    throw InputError("has Draco data that cannot be decoded: " +
                     decoded.status().error_msg_string());
  const draco::Mesh& mesh = *decoded.value();
  std::map<int, DecodedArray> arrays;
  for (int i = 0; i < mesh.num_attributes(); ++i)
    arrays[static_cast<int>(mesh.attribute(i)->unique_id())] = array_of(mesh, *mesh.attribute(i));
  arrays[kDracoIndices] = indices_of(mesh);
  return arrays;
}

std::size_t meshopt_decoded_size(const tinygltf::Value& extension) {
  return size_in(extension, "count") * size_in(extension, "byteStride");
}

Bytes decode_meshopt(const tinygltf::Value& extension, ByteView buffer) {
  const std::size_t offset = size_in(extension, "byteOffset");
  const std::size_t length = size_in(extension, "byteLength");
  const std::size_t stride = size_in(extension, "byteStride");
  Bytes bytes(meshopt_decoded_size(extension));
  if (bytes.empty() || offset + length > buffer.size() ||
      !decode_elements(member(extension, "mode").Get<std::string>(), stride,
                       buffer.subspan(offset, length), bytes) ||
      !undo_filter(member(extension, "filter").Get<std::string>(), stride, bytes)) {
    throw InputError("has meshopt data that cannot be decoded");
  }
  return bytes;
}

}  // namespace switchback::gltf
