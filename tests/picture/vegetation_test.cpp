#include "client/desktop/vegetation/vegetation.h"

#include <gtest/gtest.h>

#include <set>

#include "client/desktop/render/quality.h"
#include "client/desktop/vegetation/plant.h"
#include "common/content/load.h"
#include "common/level/solid_plants.h"

namespace switchback::desktop {
namespace {

const Surface kGrass{"grass", 0.7, 0.03, {0.4, 0.59, 0.27}};

Level meadow(double size, double slope = 0) {
  return {.name = "Meadow", .surfaces = {kGrass}, .terrain = plane_grid({size, size}, slope)};
}

// In the cells that reach within `range` of a point.
std::vector<Plant> plants_of(const Level& level, PlantLayer layer, double range, Vec2 middle = {}) {
  const PlantScatter scatter(level);
  const auto plot = [&](double meters) {
    return static_cast<int>(std::floor(meters / layer_spec(layer).cell_side));
  };
  std::vector<Plant> plants;
  for (int north = plot(middle.y - range); north <= plot(middle.y + range); ++north) {
    for (int east = plot(middle.x - range); east <= plot(middle.x + range); ++east) {
      std::ranges::copy(scatter.plants_in({layer, east, north}), std::back_inserter(plants));
    }
  }
  return plants;
}

std::vector<MeshInstance> trees_in(const Vegetation& vegetation, const View* view = nullptr) {
  std::vector<MeshInstance> instances;
  vegetation.add_instances(
      PlantLayer::kTrees, [&](const Box& box) { return view == nullptr || view->may_see(box); },
      instances);
  return instances;
}

TEST(PlantScatter, GivesEveryClientTheSamePlantsAndAnotherLevelOthers) {
  Level level = meadow(1000);
  const std::vector<Plant> first = plants_of(level, PlantLayer::kTrees, 200);
  ASSERT_FALSE(first.empty());
  EXPECT_EQ(plants_of(meadow(1000), PlantLayer::kTrees, 200), first);
  level.name = "Other";
  EXPECT_NE(plants_of(level, PlantLayer::kTrees, 200), first);
}

TEST(PlantScatter, LeavesTheShippedLevelsRoadsSpawnsAndWaterFree) {
  for (const char* name : {"valley", "circuit", "proving-ground"}) {
    Level level = load_level(name);
    level.vegetation.reset();
    for (const auto& [layer, range, margin] : {std::tuple{PlantLayer::kTrees, 600.0, 14.0},
                                               {PlantLayer::kShrubs, 600.0, 4.0},
                                               {PlantLayer::kGrass, 60.0, 0.0}}) {
      const std::vector<Plant> plants = plants_of(level, layer, range, level.spawns.back().at);
      EXPECT_GT(plants.size(), 20) << name;
      for (const Plant& plant : plants) {
        const Vec2 at = plant.foot.xy();
        ASSERT_TRUE(level.terrain.covers(at));
        ASSERT_EQ(plant.foot.z, level.terrain.height_at(at));
        ASSERT_GT(plant.foot.z, level.water_height_at(at).value_or(-1e9));
        const std::string& surface = level.surfaces[level.terrain.surface_at(at)].name;
        ASSERT_TRUE(surface == "grass" || plant.species == Species::kRock ||
                    level.grass_depth_at(at) >= 0)
            << surface;
        ASSERT_NE(surface, "asphalt");
        double room = 1e9;
        for (const SpawnPoint& spawn : level.spawns) room = std::min(room, length(at - spawn.at));
        for (const Route& route : level.routes) {
          for (const Vec2 point : route.points)
            room = std::min(room, length(at - point) - route.width / 2);
        }
        ASSERT_GE(room, plant.species == Species::kGrass ? 0 : margin) << name;
      }
    }
  }
}

TEST(PlantScatter, SolidPlantsLeaveTheShippedLevelsRoadsSpawnsAndWaterFree) {
  for (const std::string& name : shipped_levels()) {
    const Level level = load_level(name);
    for (const SolidPlant& plant : level.vegetation.value().plants) {
      const Vec2 at{plant.x, plant.y};
      ASSERT_GT(level.terrain.height_at(at), level.water_height_at(at).value_or(-1e9)) << name;
      double room = 1e9;
      for (const SpawnPoint& spawn : level.spawns) room = std::min(room, length(at - spawn.at));
      for (const Route& route : level.routes) {
        for (const Vec2 point : route.points)
          room = std::min(room, length(at - point) - route.width / 2);
      }
      ASSERT_GE(room, 5) << name;
    }
  }
}

TEST(Vegetation, DrawsEveryTriangleThatIsHitAndNoOtherTreeOrRock) {
  const Level level = load_level("valley");
  const Vec3 eye = foot_of(level.vegetation.value().plants.at(1000), level.terrain);
  Vegetation vegetation(level, kLowQuality.vegetation);
  vegetation.move_to(eye);
  constexpr double kRange = 100;
  std::vector<Vec3> drawn;
  std::ptrdiff_t instances = 0;
  for (const MeshInstance& plant : trees_in(vegetation)) {
    instances += distance(plant.pose.position, eye) < kRange ? 1 : 0;
    if (distance(plant.pose.position, eye) > kRange + 20) continue;
    for (const Vertex& vertex : plant.mesh->vertices) {
      const auto [x, y, z] = vertex.position;
      drawn.push_back(plant.pose.frame().to_world(component_product({x, y, z}, plant.scale)));
    }
  }
  const auto is_in_range = [&](const SolidPlant& plant) {
    return distance(foot_of(plant, level.terrain), eye) < kRange;
  };
  ASSERT_GT(instances, 20);
  EXPECT_EQ(instances, std::ranges::count_if(level.vegetation.value().plants, is_in_range));
  for (const Vec3& corner : scenery_with_plants(level).vertices) {
    const auto is_there = [&](const Vec3& vertex) { return distance(vertex, corner) < 1e-4; };
    ASSERT_TRUE(distance(corner, eye) > kRange || std::ranges::any_of(drawn, is_there));
  }
  for (const Plant& shrub : plants_of(level, PlantLayer::kShrubs, kRange, eye.xy()))
    ASSERT_NE(shrub.species, Species::kRock);
}

TEST(PlantScatter, LeavesARouteASolidAndTheWayOutOfASpawnPointFree) {
  Level level = meadow(1000);
  level.routes.push_back({"way", {{-500, 0}, {500, 0}}, false, 6});
  level.spawns.push_back({{100, -100}, -90});
  level.scenery = {{{-500, 40, 0}, {500, 40, 0}, {0, 40, 3}}, {{{0, 1, 2}}}};
  for (const Plant& plant : plants_of(level, PlantLayer::kGrass, 10))
    ASSERT_GT(std::abs(plant.foot.y), 3);
  for (const Plant& plant : plants_of(level, PlantLayer::kTrees, 300)) {
    ASSERT_GE(std::abs(plant.foot.y), 3 + 14);
    ASSERT_GE(std::abs(plant.foot.y - 40), 14);
    ASSERT_FALSE(std::abs(plant.foot.x - 100) < 20 && std::abs(plant.foot.y + 125) < 25);
  }
}

TEST(PlantScatter, GoesBySlopeAndHeight) {
  const Level cliff = meadow(200, 1.2);
  EXPECT_TRUE(plants_of(cliff, PlantLayer::kTrees, 100).empty());
  EXPECT_TRUE(plants_of(cliff, PlantLayer::kGrass, 10).empty());
  const std::vector<Plant> rocks = plants_of(cliff, PlantLayer::kShrubs, 50);
  EXPECT_GT(rocks.size(), 20);
  for (const Plant& rock : rocks) EXPECT_EQ(rock.species, Species::kRock);

  const Level hill = meadow(2000, 0.2);
  const auto pines = [&](double x) {
    const std::vector<Plant> trees = plants_of(hill, PlantLayer::kTrees, 100, {x, 0});
    return static_cast<double>(std::ranges::count(trees, Species::kPine, &Plant::species)) /
           static_cast<double>(trees.size());
  };
  EXPECT_LT(pines(-900), 0.6);
  EXPECT_GT(pines(200), 0.9);
}

TEST(Vegetation, HoldsNoMoreOnAHugeLevelOrAfterALongDrive) {
  const Level small = meadow(1200);
  const Level huge = meadow(16000);
  Vegetation near(small, kLowQuality.vegetation);
  Vegetation far(huge, kLowQuality.vegetation);
  near.move_to(kUp);
  far.move_to(kUp);
  EXPECT_EQ(far.cell_count(), near.cell_count());
  EXPECT_EQ(trees_in(far).size(), trees_in(near).size());
  for (int step = 0; step < 60; ++step) far.move_to({50.0 * step, 0, 1});
  EXPECT_LT(far.cell_count(), 2 * near.cell_count());
}

TEST(Vegetation, CullsAndDrawsFarTreesWithFewTriangles) {
  const Level level = meadow(2000);
  Vegetation vegetation(level, kLowQuality.vegetation);
  const View view{looking_at(kUp, {1, 0, 1})};
  vegetation.move_to(view.eye.origin);
  const std::vector<MeshInstance> all = trees_in(vegetation);
  EXPECT_LT(trees_in(vegetation, &view).size(), all.size() * 2 / 3);
  const std::size_t fine = plant_mesh(Species::kPine, false)->vertices.size();
  std::set<SharedMesh> meshes;
  for (const MeshInstance& tree : all) {
    meshes.insert(tree.mesh);
    const double range = length(tree.pose.position);
    EXPECT_LT(range, kLowQuality.vegetation.ranges[0]);
    EXPECT_TRUE(range < 150 || tree.mesh->vertices.size() < fine / 2);
    EXPECT_TRUE(range > 40 || tree.mesh->vertices.size() >= fine);
  }
  EXPECT_LE(meshes.size(), 4);  // so that many calls draw them all
}

}  // namespace
}  // namespace switchback::desktop
