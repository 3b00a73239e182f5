#include "client/desktop/flora/flora.h"

#include <gtest/gtest.h>

#include <set>

#include "client/desktop/flora/plant_meshes.h"
#include "common/content/load.h"

namespace switchback::desktop {
namespace {

const Surface kGrass{"grass", 0.7, 0.03, {0.4, 0.59, 0.27}};

Level meadow(double size, double slope = 0) {
  return {.name = "Meadow", .surfaces = {kGrass}, .terrain = plane_grid({size, size}, slope)};
}

// In the plots that reach within `range` of a point.
std::vector<Plant> plants_of(const Level& level, Layer layer, double range, Vec2 middle = {}) {
  const Sower sower(level);
  const auto plot = [&](double meters) {
    return static_cast<int>(std::floor(meters / plan_of(layer).plot_side));
  };
  std::vector<Plant> plants;
  for (int north = plot(middle.y - range); north <= plot(middle.y + range); ++north) {
    for (int east = plot(middle.x - range); east <= plot(middle.x + range); ++east) {
      std::ranges::copy(sower.sow({layer, east, north}), std::back_inserter(plants));
    }
  }
  return plants;
}

std::vector<Piece> trees_in(const Flora& flora, const View* view = nullptr) {
  std::vector<Piece> pieces;
  flora.add_pieces(
      Layer::kTrees, [&](const Box& box) { return view == nullptr || view->may_see(box); }, pieces);
  return pieces;
}

TEST(Sower, GivesEveryClientTheSamePlantsAndAnotherLevelOthers) {
  Level level = meadow(1000);
  const std::vector<Plant> first = plants_of(level, Layer::kTrees, 200);
  ASSERT_FALSE(first.empty());
  EXPECT_EQ(plants_of(meadow(1000), Layer::kTrees, 200), first);
  level.name = "Other";
  EXPECT_NE(plants_of(level, Layer::kTrees, 200), first);
}

TEST(Sower, LeavesTheShippedLevelsRoadsSpawnsAndWaterFree) {
  for (const char* name : {"valley", "circuit", "proving-ground"}) {
    const Level level = load_level(name);
    for (const auto& [layer, range, margin] : {std::tuple{Layer::kTrees, 600.0, 14.0},
                                               {Layer::kShrubs, 600.0, 4.0},
                                               {Layer::kGrass, 60.0, 0.0}}) {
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

TEST(Sower, LeavesARouteASolidAndTheWayOutOfASpawnPointFree) {
  Level level = meadow(1000);
  level.routes.push_back({"way", {{-500, 0}, {500, 0}}, false, 6});
  level.spawns.push_back({{100, -100}, -90});
  level.scenery = {{{-500, 40, 0}, {500, 40, 0}, {0, 40, 3}}, {{{0, 1, 2}}}};
  for (const Plant& plant : plants_of(level, Layer::kGrass, 10))
    ASSERT_GT(std::abs(plant.foot.y), 3);
  for (const Plant& plant : plants_of(level, Layer::kTrees, 300)) {
    ASSERT_GE(std::abs(plant.foot.y), 3 + 14);
    ASSERT_GE(std::abs(plant.foot.y - 40), 14);
    ASSERT_FALSE(std::abs(plant.foot.x - 100) < 20 && std::abs(plant.foot.y + 125) < 25);
  }
}

TEST(Sower, GoesBySlopeAndHeight) {
  const Level cliff = meadow(200, 1.2);
  EXPECT_TRUE(plants_of(cliff, Layer::kTrees, 100).empty());
  EXPECT_TRUE(plants_of(cliff, Layer::kGrass, 10).empty());
  const std::vector<Plant> rocks = plants_of(cliff, Layer::kShrubs, 50);
  EXPECT_GT(rocks.size(), 20);
  for (const Plant& rock : rocks) EXPECT_EQ(rock.species, Species::kRock);

  const Level hill = meadow(2000, 0.2);
  const auto pines = [&](double x) {
    const std::vector<Plant> trees = plants_of(hill, Layer::kTrees, 100, {x, 0});
    return static_cast<double>(std::ranges::count(trees, Species::kPine, &Plant::species)) /
           static_cast<double>(trees.size());
  };
  EXPECT_LT(pines(-900), 0.6);
  EXPECT_GT(pines(200), 0.9);
}

TEST(Flora, HoldsNoMoreOnAHugeLevelOrAfterALongDrive) {
  const Level small = meadow(1200);
  const Level huge = meadow(16000);
  Flora near(small, kLowDetail.flora);
  Flora far(huge, kLowDetail.flora);
  near.move_to(kUp);
  far.move_to(kUp);
  EXPECT_EQ(far.plots_held(), near.plots_held());
  EXPECT_EQ(trees_in(far).size(), trees_in(near).size());
  for (int step = 0; step < 60; ++step) far.move_to({50.0 * step, 0, 1});
  EXPECT_LT(far.plots_held(), 2 * near.plots_held());
}

TEST(Flora, CullsAndDrawsFarTreesWithFewTriangles) {
  const Level level = meadow(2000);
  Flora flora(level, kLowDetail.flora);
  const View view{looking_at(kUp, {1, 0, 1})};
  flora.move_to(view.eye.origin);
  const std::vector<Piece> all = trees_in(flora);
  EXPECT_LT(trees_in(flora, &view).size(), all.size() * 2 / 3);
  const std::size_t fine = plant_mesh(Species::kPine, false)->vertices.size();
  std::set<SharedMesh> meshes;
  for (const Piece& tree : all) {
    meshes.insert(tree.mesh);
    const double range = length(tree.pose.position);
    EXPECT_LT(range, kLowDetail.flora.ranges[0]);
    EXPECT_TRUE(range < 150 || tree.mesh->vertices.size() < fine / 2);
    EXPECT_TRUE(range > 40 || tree.mesh->vertices.size() >= fine);
  }
  EXPECT_LE(meshes.size(), 4);  // so that many calls draw them all
}

}  // namespace
}  // namespace switchback::desktop
