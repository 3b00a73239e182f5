// The reader of glTF files, against the specification.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <webp/encode.h>

#include <cmath>

#include "common/content/gltf/scene.h"
#include "common/content/gltf/triangle_color.h"
#include "common/content/image/png_writer.h"
#include "common/core/random.h"
#include "tests/support/process/files.h"
#include "tests/unit/content/refusal.h"
#include "tests/unit/gltf/gltf_builder.h"

namespace switchback::gltf {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

// A unit square on the ground, in glTF's axes, counterclockwise from above.
const std::vector<float> kSquare{0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0};
const std::vector<float> kTriangle{0, 0, 0, 0, 0, 1, 1, 0, 0};
const Bytes kRedThenBlue{255, 0, 0, 0, 0, 255};

Vec3 area_of(const Scene& scene) {
  Vec3 sum;
  for (const MeshPart& part : scene.parts) {
    for (const auto& [a, b, c] : part.triangles) {
      const Vec3& first = part.vertices[a].position;
      sum += cross(part.vertices[b].position - first, part.vertices[c].position - first) * 0.5;
    }
  }
  return sum;
}

class Gltf : public testing::Test {
 protected:
  Scene read(const std::string& bytes) const {
    return read_scene(folder.write("model.gltf", bytes), {.max_triangles = 1000});
  }
  Scene read() const { return read(file.glb()); }
  std::string refusal(const std::string& bytes) const {
    return refusal_of([&] { read(bytes); });
  }
  int triangle_mesh() { return file.mesh(file.floats(kTriangle, 3)); }
  // A triangle whose texture coordinates are all a quarter.
  void add_textured(int material) {
    const int uvs = file.floats(std::vector<float>(6, 0.25F), 2);
    file.node("", file.mesh(file.floats(kTriangle, 3), fmt::format(R"(, "material": {})", material),
                            fmt::format(R"(, "TEXCOORD_0": {})", uvs)));
  }
  static Rgba color_of(const Scene& scene, std::size_t index) {
    const MeshPart& part = scene.parts[index];
    return mean_color(part, part.triangles[0], scene.materials[part.material]);
  }

  TemporaryDirectory folder;
  GltfBuilder file;
};

TEST_F(Gltf, EveryContainerGivesTheSameSceneInOurAxes) {
  file.node("a", file.mesh(file.floats({1, 2, 3, 0, 0, 0, 0, 1, 0}, 3)));
  folder.write("My data/a+b.bin", file.buffer());
  for (const std::string& bytes :
       {file.glb(), file.gltf(), "\xef\xbb\xbf" + file.gltf("My%20data%2Fa+b.bin"),
        file.gltf("./my data\\\\A%2Bb.bin")}) {
    const Scene scene = read(bytes);
    EXPECT_EQ(scene.parts[0].vertices[0].position, (Vec3{3, 1, 2}));
    EXPECT_FALSE(scene.parts[0].has_normals);
  }
}

TEST_F(Gltf, LongListsAndLongDataUrisKeepTheirOrder) {
  constexpr int kCount = 6000;
  for (int i = 0; i < kCount; ++i) {
    file.node(std::to_string(i),
              file.mesh(file.floats({0, static_cast<float>(i), 0, 0, 0, 1, 1, 0, 0}, 3)));
  }
  const Scene scene = read_scene(folder.write("a.gltf", file.gltf()), {.max_triangles = kCount});
  ASSERT_EQ(scene.parts.size(), kCount);
  for (const MeshPart& part : scene.parts) {
    ASSERT_EQ(part.vertices[0].position.z, std::stod(scene.nodes[part.node].name));
  }
}

TEST_F(Gltf, AWholeNumberMayHaveAPoint) {
  triangle_mesh();
  file.add("nodes", R"({"name": "1.0", "mesh": 0.00, "translation": [1.0e1, 2.05, 3.0]})");
  const Scene scene = read();
  EXPECT_EQ(scene.parts[0].vertices[0].position, (Vec3{3, 10, 2.05}));
  EXPECT_EQ(scene.nodes[0].name, "1.0");
}

TEST_F(Gltf, ChildrenMoveWithTheirParentsAndOnlyTheSceneIsRead) {
  const int mesh = triangle_mesh();
  // A quarter turn about +y takes +z to +x.
  file.node(
      "child", mesh,
      R"(, "translation": [0, 0, 5], "scale": [1, 1, 3], "rotation": [0, 0.70710678, 0, 0.70710678])");
  file.add("nodes", R"({"children": [0], "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 0,7,0,1]})");
  file.node("elsewhere", mesh);
  file.add("scenes", R"({"nodes": [1]})");
  const Scene scene = read();
  ASSERT_EQ(scene.parts.size(), 1);
  EXPECT_LT(distance(scene.parts[0].vertices[1].position, {10, 6, 7}), 1e-6);
  EXPECT_EQ(scene.nodes[0].name, "node 1");
}

TEST_F(Gltf, AMirroredFaceStillFacesUpAndNormalsStaySquareToIt) {
  const int normals = file.floats({0, 0.6F, -0.8F, 0, 0.6F, -0.8F, 0, 0.6F, -0.8F}, 3);
  file.node("",
            file.mesh(file.floats({0, 0, 0, 0, 4, 3, 1, 0, 0}, 3), "",
                      fmt::format(R"(, "NORMAL": {})", normals)),
            R"(, "scale": [-1, 1, 5])");
  const Scene scene = read();
  const auto [x, y, z] = scene.parts[0].vertices[0].normal;
  EXPECT_GT(area_of(scene).z, 0);
  EXPECT_LT(distance(normalized(area_of(scene)), {x, y, z}), 1e-6);
}

TEST_F(Gltf, EveryIndexTypeStripsAndFansMakeTheSameSquare) {
  const int square = file.floats(kSquare, 3);
  const auto add = [&](int view, int type, std::size_t count, int mode) {
    file.node("", file.mesh(square, fmt::format(R"(, "indices": {}, "mode": {})",
                                                file.accessor(view, type, "SCALAR", count), mode)));
  };
  add(file.view<std::uint8_t>({0, 1, 2, 0, 2, 3}), 5121, 6, 4);
  add(file.view<std::uint16_t>({0, 1, 3, 2}), 5123, 4, 5);
  add(file.view<std::uint32_t>({0, 1, 2, 3}), 5125, 4, 6);
  add(file.view<std::uint32_t>({0, 1, 2, 3}), 5125, 4, 1);  // lines
  const Scene scene = read();
  EXPECT_EQ(count_triangles(scene.parts), 6);
  EXPECT_EQ(area_of(scene), kUp * 3);
}

TEST_F(Gltf, InterleavedNormalizedAndSparseAccessorsAreDecoded) {
  const int view = file.view<std::int16_t>(
      {9, 9, -32768, 0, 32767, 9, 9, 9, 0, 0, 0, 9, 9, 9, 0, 0, 0, 9}, R"(, "byteStride": 12)");
  const int colors =
      file.accessor(file.view(Bytes(12, 51)), 5121, "VEC4", 3, R"(, "normalized": true)");
  const int material = file.material("half", {0.5, 1, 1});
  file.node("", file.mesh(file.accessor(view, 5122, "VEC3", 3,
                                        R"(, "byteOffset": 4, "normalized": true)"),
                          fmt::format(R"(, "material": {})", material),
                          fmt::format(R"(, "COLOR_0": {})", colors)));
  const int places = file.view<std::uint8_t>({1, 2});
  file.node(
      "",
      file.mesh(file.accessor(
          -1, 5126, "VEC3", 3,
          fmt::format(
              R"(, "sparse": {{"count": 2, "indices": {{"bufferView": {}, "componentType": 5121}}, "values": {{"bufferView": {}}}}})",
              places, file.view<float>({0, 0, 2, 3, 0, 0})))));
  const Scene scene = read();
  EXPECT_EQ(scene.parts[0].vertices[0].position, (Vec3{1, -1, 0}));
  EXPECT_EQ(scene.parts[0].vertices[1].position, Vec3{});
  EXPECT_EQ(scene.parts[0].vertices[0].color, (Rgba{0.1F, 0.2F, 0.2F, 0.2F}));
  EXPECT_EQ(area_of(scene), kUp * 3);
}

TEST_F(Gltf, IndicesMayBeSparseWithNoBufferView) {
  const int places = file.view<std::uint8_t>({1, 2, 4, 5});
  const int indices = file.accessor(
      -1, 5123, "SCALAR", 6,
      fmt::format(
          R"(, "sparse": {{"count": 4, "indices": {{"bufferView": {}, "componentType": 5121}}, "values": {{"bufferView": {}}}}})",
          places, file.view<std::uint16_t>({1, 2, 2, 3})));
  file.node("indices", file.mesh(file.floats(kSquare, 3),
                                 fmt::format(R"(, "indices" : {}, "extras": 7)", indices)));
  file.node("extras", file.mesh(file.floats(kTriangle, 3), R"(, "extras": 0)"));
  for (const std::string& bytes : {file.glb(), file.gltf()}) {
    const Scene scene = read(bytes);
    EXPECT_EQ(area_of(scene), kUp * 1.5);
    EXPECT_EQ(scene.nodes[0].name + scene.nodes[1].name, "indicesextras");
  }
}

TEST_F(Gltf, AListedNodeThatHasAParentIsReadOnceWhereItsParentPutsIt) {
  const int mesh = triangle_mesh();
  file.node("wrapper", mesh, R"(, "children": [1], "translation": [0, 4, 0])");
  file.node("ground", mesh, R"(, "children": [2])");
  file.add("nodes", R"({"children": [3]})");
  file.node("leaf", mesh);
  file.add("scenes", R"({"nodes": [3, 1, 1]})");
  const Scene scene = read();
  EXPECT_EQ(count_triangles(scene.parts), 2);
  EXPECT_EQ(bounds_of(scene.parts).min.z, 4);
}

TEST_F(Gltf, JointsAlonePlaceASkinnedMesh) {
  // The first vertex follows the first joint, the second the other, and the third both, by weights
  // in two sets that add up to 254 of 255.
  const auto bytes = [&](const Bytes& numbers, const char* more) {
    return file.accessor(file.view(numbers), 5121, "VEC4", 3, more);
  };
  const char* normalized = R"(, "normalized": true)";
  const std::string influences = fmt::format(
      R"(, "JOINTS_0": {}, "WEIGHTS_0": {}, "JOINTS_1": {}, "WEIGHTS_1": {})",
      bytes({0, 9, 9, 9, 0, 1, 0, 0, 0, 0, 0, 0}, ""),
      bytes({255, 0, 0, 0, 0, 255, 0, 0, 127, 0, 0, 0}, normalized), bytes(Bytes(12, 1), ""),
      bytes({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 127}, normalized));
  file.node("body", file.mesh(file.floats(kTriangle, 3), "", influences),
            R"(, "skin": 0, "scale": [50, 50, 50])");
  file.add("nodes", R"({"children": [2], "scale": [2, 2, 2]})");
  file.add("nodes", R"({"translation": [0, 3, 0]})");
  file.add("scenes", R"({"nodes": [0]})");
  GltfBuilder unbound = file;
  unbound.add("skins", R"({"joints": [1, 2]})");
  EXPECT_EQ(read(unbound.glb()).parts[0].vertices[1].position, (Vec3{2, 0, 6}));

  // The second joint was bound 1 up, and is now 3 up.
  const int binds =
      file.accessor(file.view<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                      1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}),
                    5126, "MAT4", 2);
  GltfBuilder flawed = file;
  flawed.add("skins", fmt::format(R"({{"joints": [1], "inverseBindMatrices": {}}})", binds));
  EXPECT_THAT(refusal(flawed.glb()), HasSubstr("uses joint 1, but has 1"));
  file.add("skins", fmt::format(R"({{"joints": [1, 2], "inverseBindMatrices": {}}})", binds));
  const Scene scene = read();
  const std::vector<Vertex>& vertices = scene.parts[0].vertices;
  EXPECT_EQ(vertices[0].position, Vec3{});
  EXPECT_EQ(vertices[1].position, (Vec3{2, 0, 4}));
  EXPECT_LT(distance(vertices[2].position, {0, 2, 2}), 1e-9);
  EXPECT_THAT(scene.warnings, testing::IsEmpty());
}

TEST_F(Gltf, MorphTargetsHaveTheWeightsOfTheirNodeOrElseTheirMesh) {
  const int positions = file.floats(kTriangle, 3);
  const int mesh = file.add(
      "meshes",
      fmt::format(
          R"({{"weights": [0.5], "primitives": [{{"attributes": {{"POSITION": {}}}, "targets": [{{"POSITION": {}}}]}}]}})",
          positions, file.floats({0, 8, 0, 0, 0, 0, 0, 0, 0}, 3)));
  file.node("", mesh);
  file.node("", mesh, R"(, "weights": [0.25], "scale": [1, 3, 1])");
  const Scene scene = read();
  EXPECT_EQ(scene.parts[0].vertices[0].position.z, 4);
  EXPECT_EQ(scene.parts[1].vertices[0].position.z, 6);
}

TEST_F(Gltf, InstancesRepeatAMesh) {
  const int mesh = triangle_mesh();
  file.node("plain", mesh);
  const int places = file.floats({0, 1, 0, 0, 2, 0}, 3);
  file.node(
      "forest", mesh,
      fmt::format(
          R"(, "extensions": {{"EXT_mesh_gpu_instancing": {{"attributes": {{"TRANSLATION": {}, "SCALE": {}}}}}}})",
          places, file.floats({1, 1, 1, 2, 2, 2}, 3)));
  const Scene scene = read();
  EXPECT_EQ(area_of(scene), kUp * (0.5 + 0.5 + 2));
  EXPECT_EQ(bounds_of(scene.parts).max.z, 2);
}

TEST_F(Gltf, TexturesComeFromFilesViewsAndDataUris) {
  const std::string png = encode_rgb_png(2, kRedThenBlue);
  std::uint8_t* encoded = nullptr;
  const std::size_t size = WebPEncodeLosslessRGB(kRedThenBlue.data(), 2, 1, 6, &encoded);
  const std::string webp(encoded, encoded + size);
  WebPFree(encoded);
  folder.write("maps/a+b c.webp", webp);
  folder.write("paint.png", png);
  for (const std::string& uri :
       {data_uri("image/png", png), data_uri("image/webp", webp),
        std::string("maps%2Fa+b%20c.webp"), std::string("C:/Art/Paint.PNG")}) {
    add_textured(file.textured(fmt::format(R"({{"uri": "{}"}})", uri)));
  }
  add_textured(file.textured(
      fmt::format(R"({{"bufferView": {}}})", file.view_of(png)),
      R"(, "extensions": {"KHR_texture_transform": {"offset": [1.25, 0], "scale": [2, 1]}})"));
  const Scene scene = read();
  EXPECT_THAT(scene.warnings, testing::IsEmpty());
  for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(color_of(scene, i), (Rgba{1, 0, 0, 1})) << i;
  EXPECT_EQ(color_of(scene, 4), (Rgba{0, 0, 1, 1}));
}

TEST_F(Gltf, ATiledTextureAveragesOverATriangle) {
  folder.write("a.png", encode_rgb_png(2, kRedThenBlue));
  file.sheet("", {{}, {100, 100, 0}}, file.textured(R"({"uri": "a.png"})"));
  EXPECT_THAT(color_of(read(), 0),
              ElementsAre(FloatNear(0.5F, 0.15F), 0, FloatNear(0.5F, 0.15F), 1));
}

TEST_F(Gltf, AMissingOrBrokenTextureIsOnlyAWarning) {
  folder.write("broken.png", "not a picture");
  add_textured(file.textured(R"({"uri": "gone%20away.png"})"));
  add_textured(file.textured(R"({"uri": "broken.png"})"));
  const Scene scene = read();
  EXPECT_THAT(scene.warnings,
              ElementsAre(HasSubstr("\"gone away.png\" is missing"), HasSubstr("is not a PNG")));
  EXPECT_EQ(color_of(scene, 0), (Rgba{1, 1, 1, 1}));
}

TEST_F(Gltf, EachFlawIsRefusedWithItsCause) {
  const int mesh = triangle_mesh();
  file.node("good", mesh);
  const auto with = [&](const auto& change) {
    GltfBuilder changed = file;
    change(changed);
    return refusal(changed.glb());
  };
  const auto with_item = [&](const char* list, const char* json) {
    return with([&](GltfBuilder& f) { f.add(list, json); });
  };
  EXPECT_THAT(with_item("nodes", R"({"children": [1]})"), HasSubstr("form a cycle"));
  EXPECT_THAT(with_item("nodes", R"({"children": [0, 0]})"), HasSubstr("two parents"));
  EXPECT_THAT(with_item("nodes", R"({"children": [9]})"), HasSubstr("uses node 9, but has 2"));
  EXPECT_THAT(with_item("nodes", R"({"mesh": 4})"), HasSubstr("uses mesh 4"));
  EXPECT_THAT(with_item("nodes", R"({"scale": [1, 2]})"), HasSubstr("a scale of 2 numbers"));
  EXPECT_THAT(with_item("scenes", "{}"), HasSubstr("has no triangles"));
  EXPECT_THAT(with_item("extensionsRequired", R"("ACME_mesh_compression")"),
              HasSubstr("\"ACME_mesh_compression\", which Switchback does not read; export it "
                        "without that, or with Draco"));
  EXPECT_THAT(with([](GltfBuilder& f) { f.node("", f.mesh(f.accessor(0, 5126, "VEC3", 6))); }),
              HasSubstr("accessor 1 has 6 elements, which run past the 36 bytes"));
  EXPECT_THAT(with([](GltfBuilder& f) { f.node("", f.mesh(f.accessor(0, 5126, "VEC2", 3))); }),
              HasSubstr("where 3 belong"));
  EXPECT_THAT(
      with([](GltfBuilder& f) {
        f.node("", f.mesh(0, fmt::format(R"(, "indices": {})",
                                         f.accessor(f.view(Bytes{0, 1, 3}), 5121, "SCALAR", 3))));
      }),
      HasSubstr("uses vertex 3, but has 3"));
  EXPECT_THAT(
      with([](GltfBuilder& f) { f.node("odd", f.mesh(f.floats(std::vector<float>(9, NAN), 3))); }),
      HasSubstr("\"odd\" has a vertex that is not a finite number"));
  EXPECT_THAT(with([](GltfBuilder& f) {
                f.node("", f.mesh(f.accessor(-1, 5126, "VEC3", 3'000'000'000'000)));
              }),
              HasSubstr("has 1000000000001 triangles, and the limit is 1000"));

  EXPECT_THAT(refusal(file.gltf("gone.bin")), HasSubstr("its buffer \"gone.bin\" is missing"));
  EXPECT_THAT(refusal(file.gltf("../outside.bin")), HasSubstr("in or under the model's folder"));
  EXPECT_THAT(refusal(file.glb().substr(0, 100)), HasSubstr("is cut short"));
  EXPECT_THAT(refusal("v 0 0 0\n"), HasSubstr("is neither glTF nor GLB"));
  EXPECT_THAT(refusal(R"({"asset": {"version": "1.0"}})"), HasSubstr("export it as glTF 2.0"));
  EXPECT_THAT(refusal("{\"extras\": " + std::string(100'000, '[')), HasSubstr("nested too deep"));
}

TEST_F(Gltf, ADamagedFileIsRefusedOrReadAsASoundScene) {
  file.box("a", {{}, {1, 1, 1}},
           file.textured(fmt::format(R"({{"bufferView": {}}})",
                                     file.view_of(encode_rgb_png(2, kRedThenBlue)))));
  file.node("b",
            file.mesh(1, fmt::format(R"(, "indices": {})",
                                     file.accessor(file.view(Bytes{0, 1, 2}), 5121, "SCALAR", 3))));
  file.add("nodes", R"({"children": [0], "rotation": [0, 0, 0, 1]})");
  file.node("c", 0);
  const std::string whole = file.glb();
  Random random(7);
  int refused = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string bytes = whole;
    const std::size_t at = bytes.find_first_of("0123456789", random.below(bytes.size() / 2));
    bytes[at] = "-0123456789"[random.below(11)];
    const std::string outcome = refusal_of([&] {
      for (const MeshPart& part : read(bytes).parts) {
        for (const TriangleIndices& corners : part.triangles)
          ASSERT_LT(std::ranges::max(corners), part.vertices.size());
      }
    });
    refused += outcome == "accepted" ? 0 : 1;
  }
  EXPECT_GT(refused, 100);
  EXPECT_LT(refused, 1400);
}

}  // namespace
}  // namespace switchback::gltf
