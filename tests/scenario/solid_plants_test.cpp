// Trees and rocks that a level file makes solid.
#include "common/level/solid_plants.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>

#include "common/content/load.h"
#include "common/core/random.h"
#include "common/gear/damage/damage_resolver.h"
#include "common/level/triangle_tree.h"
#include "common/sim/spawn_search.h"
#include "proto/content/blob.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

Level wooded_level(const std::string& vegetation, int size = 400) {
  return parse_level(fmt::format("format = 1\n[terrain]\nsize_m = [{0}, {0}]\nsurface = \"grass\"\n"
                                 "[vegetation]\n{1}\n",
                                 size, vegetation),
                     "woods.toml");
}

Level level_with_plant(const SolidPlant& plant) {
  Level level = plane_level();
  level.vegetation = {{plant}, static_cast<std::uint8_t>(level.surfaces.size())};
  level.surfaces.push_back({"vegetation"});
  return level;
}

TEST(SolidPlants, ALevelHasThemOnlyIfItsFileAsks) {
  EXPECT_FALSE(wooded_level("").vegetation);
  EXPECT_THAT([] { wooded_level("forest = 1"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("needs solid = true")));
  // In a wood, 81% of the squares of 8 m have a tree.
  const Level level = wooded_level("solid = true\nforest = 1");
  EXPECT_NEAR(static_cast<double>(level.vegetation.value().plants.size()), 0.81 * 50 * 50, 80);
  for (const std::string& name : shipped_levels()) EXPECT_TRUE(load_level(name).vegetation) << name;
}

// Stored levels name their plants' shapes only by species, so neither may drift, on any machine.
TEST(SolidPlants, TheirTrianglesHaveTheSameBitsOnEveryMachine) {
  std::uint64_t hash = 0;
  for (const Vec3& vertex : scenery_with_plants(load_level("valley")).vertices) {
    for (const double part : {vertex.x, vertex.y, vertex.z})
      hash = 31 * hash + std::bit_cast<std::uint64_t>(part);
  }
  EXPECT_EQ(hash, 0xf541ec94a74963eaU) << std::hex << hash;
}

TEST(SolidPlants, TooManyAreRefused) {
  EXPECT_THAT(
      [] { wooded_level("solid = true\nforest = 1", 16000); },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("over 100000 trees and rocks")));
}

TEST(SolidPlants, ACarStopsAtATrunkOrARock) {
  for (const SolidPlant& plant : {SolidPlant{SolidSpecies::kPine, 20, 0, 7},
                                  {SolidSpecies::kBroadleaf, 20, 0, 6},
                                  {SolidSpecies::kRock, 20, 0, 1.5}}) {
    Rig rig(load_vehicle("sedan"), level_with_plant(plant));
    bool was_hit = false;
    rig.run(5, {.throttle = 1}, [&] { was_hit = was_hit || !rig.world.hits().empty(); });
    EXPECT_NEAR(rig.position().x, 17, 1.5);
    EXPECT_TRUE(was_hit);
  }
}

TEST(SolidPlants, TheSedanIsDentedByATreeAndDrivesOn) {
  Rig rig(load_vehicle("sedan"), level_with_plant({SolidSpecies::kPine, 10, 0, 12}));
  rig.edit([](VehicleState& car) { car.body.velocity = {20, 0, 0}; });
  DamageResolver resolver;
  rig.run(2, {}, [&] {
    for (const Change& change : resolver.resolve(rig.world)) rig.world.apply(change);
  });
  const VehicleCondition condition = rig.state().condition.value();
  EXPECT_FALSE(condition.wreck);
  // The tires skid away up to 4 m/s first, 2.5 are harmless, and 300 wreck it.
  EXPECT_NEAR(condition.damage_share(), (18 - 2.5) / 300, 0.015);
  ASSERT_FALSE(condition.dents.empty());
  EXPECT_GT(condition.dents[0].depth, 20);
}

TEST(SolidPlants, AFastCarDoesNotPassThroughTheThinnestTrunk) {
  for (int start = 0; start < 8; ++start) {
    Rig rig(load_vehicle("sedan"),
            level_with_plant({SolidSpecies::kPine, 20 + 0.125F * static_cast<float>(start), 0, 7}));
    rig.edit([](VehicleState& car) { car.body.velocity = {60, 0, 0}; });
    rig.run(0.6);
    EXPECT_LT(rig.body().velocity.x, 30) << start;
  }
}

TEST(SolidPlants, ARockIsClosedAndFacesOutward) {
  const Mesh rock = unit_solid(SolidSpecies::kRock);
  Vec3 flux;
  for (const MeshTriangle& face : rock.triangles) {
    const auto [a, b, c] = face.corners;
    const Vec3 normal =
        Triangle{{rock.vertices[a], rock.vertices[b], rock.vertices[c]}}.area_normal();
    EXPECT_GT(dot(normal, rock.vertices[a]), 0);
    flux += normal;
  }
  EXPECT_LT(length(flux), 1e-12);
}

TEST(SolidPlants, AClientGetsTheSameTrianglesForUnderTenBytesAPlant) {
  Level level = load_level("rally");
  const Bytes blob = pack_level(level);
  EXPECT_EQ(scenery_with_plants(unpack_level(blob)).vertices, scenery_with_plants(level).vertices);
  const std::size_t plants = level.vegetation.value().plants.size();
  level.vegetation.reset();
  EXPECT_LT(blob.size() - pack_level(level).size(), 10 * plants);
}

TEST(SolidPlants, ABlobWithAPlantOffTheTerrainOrOfNoSurfaceIsRefused) {
  Level level = level_with_plant({SolidSpecies::kPine, 16000, 0, 7});
  EXPECT_THROW(unpack_level(pack_level(level)), InputError);
  level.vegetation = {{}, 200};
  EXPECT_THROW(unpack_level(pack_level(level)), InputError);
}

TEST(SolidPlants, AResetNeverPutsACarAroundATrunk) {
  const Level level = wooded_level("solid = true\nforest = 1");
  World world(std::make_shared<const Level>(level), kDefaultTickRate);
  VehicleState car{.model = world.add_model(load_vehicle("sedan"))};
  Random random(1);
  for (int i = 0; i < 300; ++i) {
    car.body.position = {random.between(-150, 150), random.between(-150, 150), 0.5};
    const Vec2 at = find_safe_place(world, car).at;
    for (const SolidPlant& plant : level.vegetation.value().plants)
      ASSERT_GT(length(foot_of(plant, level.terrain).xy() - at), 2.2) << "half of its length";
  }
}

TEST(SolidPlants, ASearchFindsWhatALookAtEveryTriangleFinds) {
  const Mesh mesh = scenery_with_plants(wooded_level("solid = true\nforest = 0.3"));
  ASSERT_GT(mesh.triangles.size(), 2000);
  const TriangleTree tree(mesh);
  Random random(1);
  std::size_t total = 0;
  for (int i = 0; i < 2000; ++i) {
    const Vec3 center{random.between(-210, 210), random.between(-210, 210), 1};
    const Box box = Box::around(center, Vec3{1, 1, 1} * random.between(0, 5));
    std::ptrdiff_t found = 0;
    tree.for_each_in(box, [&](const Triangle& /*triangle*/) { ++found; });
    ASSERT_EQ(
        found, std::ranges::count_if(mesh.triangles, [&](const MeshTriangle& face) {
          const auto [a, b, c] = face.corners;
          return Triangle{{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}}.bounds().overlaps(
              box);
        }));
    total += static_cast<std::size_t>(found);
  }
  EXPECT_GT(total, 0);
}

}  // namespace
}  // namespace switchback
