// Levels from glTF models: `switchback-import mesh`, and the [[mesh]] table that it writes.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "common/content/load.h"
#include "common/level/triangle_tree.h"
#include "common/sim/spawn_search.h"
#include "server/tools/import/job/subcommand.h"
#include "tests/support/process/files.h"
#include "tests/support/rig/rig.h"
#include "tests/unit/content/refusal.h"
#include "tests/unit/gltf/gltf_builder.h"

namespace switchback::importer {
namespace {

using testing::HasSubstr;

Box bounds_of(const Level& level) { return TriangleTree(level.scenery).bounds(); }

// Of the topmost triangle that faces up.
const Surface& surface_at(const Level& level, Vec2 at) {
  const TriangleTree tree(level.scenery);
  const Vec3 top{at.x, at.y, tree.top_at(at).value_or(0)};
  std::size_t surface = 0;
  tree.for_each_in(Box::around(top, {1e-6, 1e-6, 1e-6}),
                   [&](const Triangle& triangle) { surface = triangle.surface; });
  return level.surfaces[surface];
}

Placement placement_of(const SpawnPoint& spawn) { return {spawn.at, radians(spawn.heading_deg)}; }

// A car stands level at each spawn point, and can drive off.
void expect_drivable(const Level& level, std::size_t most_tried) {
  ASSERT_FALSE(level.spawns.empty());
  for (std::size_t i = 0; i < std::min(level.spawns.size(), most_tried); ++i) {
    Rig rig(reference_car(), level, placement_of(level.spawns[i]));
    EXPECT_GT(rig.up().z, 0.99) << i;
    rig.run(2.5, {.throttle = 1});
    EXPECT_GT(length(rig.position().xy() - level.spawns[i].at), 6) << i;
    EXPECT_GT(rig.up().z, 0.9) << i;
  }
}

class MeshImport : public testing::Test {
 protected:
  using Arguments = std::vector<const char*>;

  Level import(const std::string& source, Arguments options) const {
    options.insert(options.begin(), "switchback-import");
    CommandLine line(options.front(), "");
    const Import convert = add_mesh_options(line);
    EXPECT_TRUE(line.parse(static_cast<int>(options.size()), options.data()));
    ImportJob job({.source = source, .out = folder.path("out")});
    convert(job);
    return job.finish_level();
  }
  Level import(const Arguments& options = {}) const {
    return import(folder.write("town.glb", file.glb()), options);
  }
  std::string refusal(const Arguments& options = {}) const {
    std::string reason = refusal_of([&] { import(options); });
    EXPECT_FALSE(std::filesystem::exists(folder.path("out")));
    return reason;
  }
  void draw_fields() {
    file.sheet("a", {{-50, 4, 0}, {50, 40, 3}}, file.material("GrassLush", {0, 0.2140, 0}));
    file.sheet("b", {{-50, -4, 0}, {50, 4, 3}}, file.material("road_01"));
    file.sheet("c", {{-50, -20, 0}, {50, -4, 3}}, file.material("Office"));
    file.sheet("Dirt road", {{-50, -40, 0}, {50, -20, 3}}, file.material("Material.004"));
  }

  TemporaryDirectory folder;
  GltfBuilder file;
};

TEST_F(MeshImport, SurfacesFollowNamesAndColorsAndCoordinatesAreKept) {
  draw_fields();
  import();
  // The folder needs nothing outside itself.
  std::filesystem::remove(folder.path("town.glb"));
  std::filesystem::rename(folder.path("out"), folder.path("moved"));
  const Level level = load_level(folder.path("moved/level.toml"));
  EXPECT_EQ(surface_at(level, {0, 20}).name, "grass");
  EXPECT_EQ(surface_at(level, {0, 20}).friction, 0.7);
  EXPECT_LT(distance(surface_at(level, {0, 20}).color, {0, 0.5, 0}), 0.002);  // in sRGB
  EXPECT_EQ(surface_at(level, {0, 1}).name, "asphalt");
  EXPECT_EQ(surface_at(level, {0, -10}).name, "asphalt");
  EXPECT_EQ(surface_at(level, {0, -30}).name, "dirt");
  EXPECT_EQ(TriangleTree(level.scenery).top_at({49, 39}), 3);
  EXPECT_NEAR(level.terrain.height_at({}), 2.98, 0.001);
  expect_drivable(level, 3);
}

TEST_F(MeshImport, AFrozenLakeIsIce) {
  file.sheet("a", {{-50, -50, 0}, {50, 50, 0}}, file.material("Frozen_Lake"));
  EXPECT_EQ(surface_at(import(), {1, 2}).name, "ice");
}

TEST_F(MeshImport, ASkyIsLeftOutAndSkyBluePaintIsNot) {
  draw_fields();
  file.box("Shed", {{30, 20, 3}, {40, 30, 8}}, file.material("Sky blue"));
  file.box("SkyBox", {{-900, -900, -900}, {900, 900, 900}}, file.material("Material.005"));
  const Level level = import();
  const TriangleTree tree(level.scenery);
  EXPECT_EQ(tree.top_at({1, 2}), 3);
  EXPECT_EQ(tree.top_at({34, 25}), 8);
}

TEST_F(MeshImport, FlagsAndTheLevelFileChangeSurfaces) {
  draw_fields();
  EXPECT_THAT(refusal({"--surface", "Ofice=ice"}), HasSubstr("did you mean \"Office\"?"));
  EXPECT_THAT(refusal({"--surface", "Office=lava"}), HasSubstr("the choices are \"asphalt\""));
  EXPECT_THAT(refusal({"--skip", "sky"}), HasSubstr("has no node or material named \"sky\""));
  const Level level =
      import({"--surface", "GrassLush=ice", "--surface", "rock", "--skip", "Dirt road"});
  EXPECT_EQ(surface_at(level, {0, 20}).name, "ice");
  EXPECT_EQ(surface_at(level, {0, -10}).name, "rock");
  EXPECT_EQ(level.scenery.triangles.size(), 6);

  std::string text = read_text(folder.path("out/level.toml"));
  text.replace(text.find("\"ice\""), 5, "\"mud\"");
  EXPECT_EQ(surface_at(load_level(folder.write("out/level.toml", text)), {0, 20}).name, "mud");
}

TEST_F(MeshImport, ALevelFileScalesTurnsAndMovesAModel) {
  file.sheet("", {{1, 0, 0}, {2, 1, 1}}, file.material("Deck"));
  folder.write("deck.glb", file.glb());
  const auto load = [&](const std::string& keys) {
    return load_level(folder.write(
        "level.toml",
        "format = 1\nterrain.size_m = [99, 99]\n[[mesh]]\nfile = \"deck.glb\"\n" + keys));
  };
  const Box bounds = bounds_of(load("scale = 2\nheading_deg = 90\noffset_m = [0, 0, 1]"));
  EXPECT_LT(distance(bounds.min, {-2, 2, 3}) + distance(bounds.max, {0, 4, 3}), 1e-9);
  EXPECT_THAT(refusal_of([&] { load("materials.deck = \"ice\""); }),
              HasSubstr("level.toml:5: mesh[0].materials.deck: the model has no such material"));
  EXPECT_THAT(refusal_of([&] { load("scale = 1e5"); }), HasSubstr("set scale or offset_m"));
}

TEST_F(MeshImport, SpawnPointsAvoidRoofsCeilingsAndPosts) {
  const int concrete = file.material("concrete");
  file.sheet("ground", {{-70, -70, 0}, {70, 70, 0}});
  const Box hall{{-20, -20, 0}, {20, 20, 6}};
  file.box("hall", hall, concrete);
  // A canopy that is seen only from below.
  const std::vector<Vec3> canopy{{20, -30, 3}, {20, 30, 3}, {60, 30, 3},
                                 {20, -30, 3}, {60, 30, 3}, {60, -30, 3}};
  file.triangles("canopy", canopy);
  for (int x = -40; x <= 20; x += 4)
    file.box("post", Box::around({x + 0.3, 25.3, 1}, {0.05, 0.05, 1}));
  const Level level = import();
  EXPECT_EQ(level.spawns.size(), 16);
  for (const SpawnPoint& spawn : level.spawns) {
    const Box room = Box::around({spawn.at.x, spawn.at.y, 2}, {2.5, 2.5, 2});
    EXPECT_FALSE(room.overlaps(hall));
    EXPECT_FALSE(room.overlaps({canopy[0], canopy[2]}));
    EXPECT_FALSE(room.overlaps({{-40, 25.3, 0}, {20, 25.3, 2}}));
  }
  expect_drivable(level, 16);
}

TEST_F(MeshImport, ANarrowRaisedRoadInAWideLandGetsTheSpawnPoints) {
  file.sheet("", {{-4000, -4000, 0}, {4000, 4000, 0}}, file.material("grass"));
  file.box("", {{1000, -300, 0}, {1008, 300, 5}}, file.material("Tarmac"));
  const Level level = import();
  EXPECT_EQ(level.spawns.size(), 16);
  for (const SpawnPoint& spawn : level.spawns) {
    EXPECT_NEAR(spawn.at.x, 1004, 1.01);
    EXPECT_EQ(std::abs(spawn.heading_deg), 90);
  }
}

TEST_F(MeshImport, ADoubleSidedSheetBearsACarEvenUpsideDown) {
  const int material = file.material("a", {1, 1, 1}, R"(, "doubleSided": true)");
  const std::vector<Vec3> downward{{-90, -90, 2}, {0, 90, 2}, {90, -90, 2}};
  file.triangles("sheet", downward, material);
  file.box("closed", {{80, 80, 0}, {81, 81, 1}}, material);
  const Level level = import();
  EXPECT_EQ(level.scenery.triangles.size(), 2 + 12);
  Rig rig(reference_car(), level);
  rig.run(1);
  EXPECT_NEAR(rig.position().z, 2.575, 0.01);
}

TEST_F(MeshImport, AFarModelIsRecenteredWithoutLosingDetail) {
  file.node("", file.mesh(file.floats({0, 0, 0, 0, 0, 60.125F, 40, 0, 0}, 3)),
            R"(, "translation": [500000.5, 3000, 4380220])");
  const Box bounds = bounds_of(import());
  EXPECT_EQ(bounds.max, (Vec3{30.0625, 20, 0}));
}

TEST_F(MeshImport, PastALimitTheRefusalNamesAnOptionThatFits) {
  file.sheet("", {{0, 0, 0}, {50'000, 20'000, 0}});
  EXPECT_THAT(refusal(), HasSubstr("--scale 0.32 would fit"));
  file.node("forest", file.mesh(file.accessor(-1, 5126, "VEC3", 9'000'000)));
  EXPECT_THAT(refusal(),
              HasSubstr("has 3000002 triangles, and the limit is 2000000; --max-triangles 2000000 "
                        "would simplify it to fit; it would also fit with --skip \"forest\""));
  const Level level = import({"--scale", "0.32", "--skip", "forest"});
  EXPECT_EQ(TriangleTree(level.scenery).bounds().half_size().x, 8000);
}

TEST_F(MeshImport, OnlyAUnitThatWouldFitIsAdvised) {
  file.sheet("", {{0, 0, 0}, {3e6, 2e6, 0}});
  EXPECT_THAT(refusal(), testing::AllOf(HasSubstr("millimeters needs --scale 0.001"),
                                        testing::Not(HasSubstr("centimeters"))));
}

TEST_F(MeshImport, MaxTrianglesKeepsTheShape) {
  file.ball("hill", {}, 50, 60);  // 14,400 triangles
  const Level level = import({"--z-up", "--max-triangles", "2000"});
  EXPECT_THAT(level.scenery.triangles.size(), testing::AllOf(testing::Le(2000), testing::Gt(1500)));
  EXPECT_NEAR(TriangleTree(level.scenery).top_at({30, 0}).value_or(0), 40, 0.5);
}

TEST_F(MeshImport, TruckTownIsDrivenOnFromItsRoads) {
  const auto path = shared_path("data/models/truck_town/town_model.gltf");
  if (!path) GTEST_SKIP() << "../shared is absent";
  const Level level = import(*path, {});
  EXPECT_EQ(level.spawns.size(), 16);
  EXPECT_EQ(surface_at(level, level.spawns[0].at).name, "asphalt");
  const Surface& field = surface_at(level, {500, 400});
  EXPECT_EQ(field.name, "grass");
  EXPECT_GT(field.color.y, 1.2 * field.color.z);  // from its WebP texture
  expect_drivable(level, 4);
  Rig rig(load_vehicle("sedan"), level, placement_of(level.spawns[0]));
  rig.run(5, {.throttle = 0.6F});
  EXPECT_GT(length(rig.position().xy() - level.spawns[0].at), 20);
}

TEST_F(MeshImport, EveryKenneyModelMakesALevel) {
  for (const char* name : {"track-bump", "track-corner", "vehicle-truck-red"}) {
    const auto path = shared_path(std::string("data/models/kenney/") + name + ".glb");
    if (!path) GTEST_SKIP() << "../shared is absent";
    expect_drivable(import(*path, {}), 2);
    expect_drivable(import(*path, {"--scale", "8"}), 2);
  }
}

}  // namespace
}  // namespace switchback::importer
