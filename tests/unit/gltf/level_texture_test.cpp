// The textures of a level's meshes, from the importer to a client's copy.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/content/image/png_writer.h"
#include "proto/content/blob.h"
#include "tests/unit/gltf/gltf_builder.h"
#include "tests/unit/import/import_fixture.h"

namespace switchback::importer {
namespace {

class LevelTextures : public ImportFixture<add_mesh_options> {
 protected:
  int material_of(const std::string& name, const std::string& png, const char* more = "") {
    folder.write(name, png);
    const int texture = file.add(
        "textures", fmt::format(R"({{"source": {}}})",
                                file.add("images", fmt::format(R"({{"uri": "{}"}})", name))));
    return file.add(
        "materials",
        fmt::format(R"({{"pbrMetallicRoughness": {{"baseColorTexture": {{"index": {}}}}}{}}})",
                    texture, more));
  }
  Level as_sent() { return unpack_level(pack_level(run(folder.write("town.glb", file.glb())))); }

  GltfBuilder file;
};

TEST_F(LevelTextures, ReachAClientWithTheirPlacesAndTheirHoles) {
  file.sheet("plain", {{-40, -40, 0}, {40, 0, 0}});
  const Bytes texels{255, 0, 0, 255, 0, 0, 255, 255, 0, 255, 0, 255, 9, 9, 9, 0};
  file.sheet("tiles", {{-40, 0, 0}, {40, 40, 0}},
             material_of("a.png", encode_rgba_png(4, texels), R"(, "alphaMode": "MASK")"));
  const Level level = as_sent();
  ASSERT_EQ(level.textures.size(), 1);
  EXPECT_THAT(level.textures[0].texels,
              testing::ElementsAre(255, 0, 0, 0, 0, 255, 0, 255, 0, 9, 9, 9));
  EXPECT_THAT(level.textures[0].opacity, testing::ElementsAre(255, 255, 255, 0));
  ASSERT_EQ(level.textured.size(), 2);
  for (const TexturedTriangle& look : level.textured) {
    for (std::size_t i = 0; i < 3; ++i) {
      // The builder's texture coordinates are x and y.
      const Vec3 at = level.scenery.vertices[level.scenery.triangles[look.triangle].corners[i]];
      EXPECT_EQ(at.xy(), (Vec2{look.uvs[2 * i], look.uvs[2 * i + 1]}));
      EXPECT_GE(at.y, 0);
    }
  }
}

TEST_F(LevelTextures, AreHalvedToTheBudgetAndTheSamePictureCountsOnce) {
  for (int i = 0; i < 6; ++i) {
    const Bytes gray(3 * kMaxTextureArea, static_cast<std::uint8_t>(std::min(i, 4)));
    file.sheet("yard", {{20.0 * i, 0, 0}, {20.0 * i + 20, 20, 0}},
               material_of(fmt::format("{}.png", i), encode_rgb_png(kMaxTextureSide, gray)));
  }
  Level level = as_sent();
  std::vector<int> sides(level.textures.size());
  std::ranges::transform(level.textures, sides.begin(), &Texture::width);
  EXPECT_THAT(sides, testing::UnorderedElementsAre(512, 512, 1024, 1024, 1024));
  level.textured[0].texture = 5;
  EXPECT_THAT(refusal_of([&] { unpack_level(pack_level(level)); }),
              testing::HasSubstr("does not exist"));
}

}  // namespace
}  // namespace switchback::importer
