// Meshes that Draco's and meshoptimizer's own encoders have compressed.
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <meshoptimizer.h>

#include <array>

#include "common/content/gltf/scene.h"
#include "tests/support/process/files.h"
#include "tests/unit/content/refusal.h"
#include "tests/unit/gltf/gltf_builder.h"

namespace switchback::gltf {
namespace {

using testing::HasSubstr;

// A rectangle on the ground, 4 along the file's z and 2 along its x. It is red at the origin.
constexpr std::array<std::array<float, 3>, 4> kPlaces{{{0, 0, 0}, {0, 0, 4}, {2, 0, 4}, {2, 0, 0}}};
constexpr std::array<std::array<std::uint8_t, 4>, 4> kColors{
    {{255, 0, 0, 255}, {0, 0, 0, 255}, {0, 0, 0, 255}, {0, 0, 0, 255}}};
constexpr std::array<unsigned, 6> kIndices{0, 1, 2, 0, 2, 3};

std::string draco_bytes() {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2);
  const int colors = builder.AddAttribute(draco::GeometryAttribute::COLOR, 4, draco::DT_UINT8);
  const int places = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  for (std::size_t face = 0; face < 2; ++face) {
    const auto set = [&](int attribute, const auto& values) {
      const unsigned* corners = &kIndices[3 * face];
      builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(static_cast<unsigned>(face)),
                                        &values[corners[0]], &values[corners[1]],
                                        &values[corners[2]]);
    };
    set(colors, kColors);
    set(places, kPlaces);
  }
  draco::Encoder encoder;
  encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
  draco::EncoderBuffer buffer;
  EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
  return {buffer.data(), buffer.size()};
}

std::string draco_file(const std::string& bytes, std::size_t claimed_count = 4) {
  GltfBuilder file;
  file.add("extensionsRequired", R"("KHR_draco_mesh_compression")");
  const int view = file.view_of(bytes);
  const int indices = file.accessor(-1, 5123, "SCALAR", 6);
  const int colors = file.accessor(-1, 5121, "VEC4", 4, R"(, "normalized": true)");
  file.node("",
            file.mesh(file.accessor(-1, 5126, "VEC3", claimed_count),
                      fmt::format(R"(, "indices": {}, "extensions": {{"KHR_draco_mesh_compression":
          {{"bufferView": {}, "attributes": {{"POSITION": 1, "COLOR_0": 0}}}}}})",
                                  indices, view),
                      fmt::format(R"(, "COLOR_0": {})", colors)));
  return file.glb();
}

// Its views lie in a second buffer, which has no data.
std::string meshopt_file(std::size_t claimed_count = 4, std::size_t claimed_stride = 12) {
  GltfBuilder file;
  file.add("extensionsRequired", R"("EXT_meshopt_compression")");
  const auto add_view = [&](const Bytes& bytes, std::size_t size, std::size_t count,
                            std::size_t stride, const char* mode) {
    const std::size_t offset = file.buffer().size();
    file.view_of({reinterpret_cast<const char*>(bytes.data()), size});
    return file.add(
        "bufferViews",
        fmt::format(
            R"({{"buffer": 1, "byteLength": 48, "extensions": {{"EXT_meshopt_compression": {{"buffer": 0,
            "byteOffset": {}, "byteLength": {}, "count": {}, "byteStride": {}, {}}}}}}})",
            offset, size, count, stride, mode));
  };
  Bytes bytes(1000);
  std::array<float, 12> filtered{};
  meshopt_encodeFilterExp(filtered.data(), 4, 12, 16, kPlaces[0].data()
#if MESHOPTIMIZER_VERSION >= 200
                                                          ,
                          meshopt_EncodeExpSeparate
#endif
  );
  const int places = add_view(
      bytes, meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), filtered.data(), 4, 12),
      claimed_count, claimed_stride, R"("mode": "ATTRIBUTES", "filter": "EXPONENTIAL")");
  const int colors =
      add_view(bytes, meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), kColors.data(), 4, 4),
               4, 4, R"("mode": "ATTRIBUTES")");
  const int indices =
      add_view(bytes, meshopt_encodeIndexBuffer(bytes.data(), bytes.size(), kIndices.data(), 6), 6,
               2, R"("mode": "TRIANGLES")");
  const int index_accessor = file.accessor(indices, 5123, "SCALAR", 6);
  const int color_accessor = file.accessor(colors, 5121, "VEC4", 4, R"(, "normalized": true)");
  file.node("", file.mesh(file.accessor(places, 5126, "VEC3", 4),
                          fmt::format(R"(, "indices": {})", index_accessor),
                          fmt::format(R"(, "COLOR_0": {})", color_accessor)));
  std::string text = file.gltf();
  return text.insert(
      text.rfind(']'),
      R"(, {"byteLength": 48, "extensions": {"EXT_meshopt_compression": {"fallback": true}}})");
}

Scene scene_from(const std::string& bytes) {
  const TemporaryDirectory folder;
  return read_scene(folder.write("model.glb", bytes), {.max_triangles = 10});
}

TEST(CompressedMesh, DracoAndMeshoptGiveTheMeshThatWasEncoded) {
  for (const std::string& bytes : {draco_file(draco_bytes()), meshopt_file()}) {
    const MeshPart part = scene_from(bytes).parts.at(0);
    ASSERT_EQ(part.triangles.size(), 2);
    EXPECT_LT(distance(area_vector(part, part.triangles[0]) + area_vector(part, part.triangles[1]),
                       kUp * 8),
              0.01);
    EXPECT_LT(distance(bounds_of({&part, 1}).max, {4, 2, 0}), 0.001);
    for (const Vertex& vertex : part.vertices)
      EXPECT_EQ(vertex.color[0], length(vertex.position) < 0.01 ? 1 : 0);
  }
}

TEST(CompressedMesh, DamagedDataAndAbsurdSizesAreRefused) {
  const auto refusal = [](const std::string& bytes) {
    return refusal_of([&] { scene_from(bytes); });
  };
  EXPECT_THAT(refusal(draco_file(draco_bytes().substr(0, 30))),
              HasSubstr("Draco data that cannot be decoded"));
  EXPECT_THAT(refusal(draco_file(draco_bytes(), 2'000'000'000)), HasSubstr("limit of 512 MiB"));
  EXPECT_THAT(refusal(meshopt_file(400)), HasSubstr("meshopt data that cannot be decoded"));
  EXPECT_THAT(refusal(meshopt_file(4, 7)), HasSubstr("meshopt data that cannot be decoded"));
  EXPECT_THAT(refusal(meshopt_file(2'000'000'000)), HasSubstr("limit of 512 MiB"));
}

}  // namespace
}  // namespace switchback::gltf
