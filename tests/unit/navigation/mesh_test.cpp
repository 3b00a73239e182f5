// What a navigation mesh takes in and leaves out, what it costs, and its cache.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "common/ai/navigation/navigation.h"
#include "common/ai/planar_geometry.h"
#include "common/content/load.h"
#include "common/vehicle/vehicle_model.h"
#include "tests/support/process/files.h"
#include "tests/unit/navigation/test_levels.h"

namespace switchback {
namespace {

namespace fs = std::filesystem;

const PathQuery kAcross{.from = {-60, 0, 0}, .to = {60, 0}};

NavAgent agent(const VehicleParams& params) {
  return nav_agent_of(params, VehicleModel(params).spec()).value();
}
NavAgent agent(const std::string& vehicle) { return agent(load_vehicle(vehicle)); }

Path plan(const Level& level, const NavAgent& vehicle, const PathQuery& query = kAcross) {
  Navigation navigation(level);
  return find_path(navigation.mesh_for(vehicle), query);
}

double nearest_approach(const Path& path, Vec2 point) {
  EXPECT_EQ(path.status, PathStatus::kFound);
  double least = 1e9;
  for (std::size_t i = 1; i < path.points.size(); ++i) {
    least =
        std::min(least, distance_to_segment(point, path.points[i - 1].xy(), path.points[i].xy()));
  }
  return least;
}

double length_of(const Path& path) {
  double total = 0;
  for (std::size_t i = 1; i < path.points.size(); ++i) {
    total += distance(path.points[i - 1], path.points[i]);
  }
  return total;
}

// A disk of 20 m radius in the middle.
Level patched_level(const Surface& patch) {
  Level level = field_level();
  level.surfaces.push_back(patch);
  HeightGrid& grid = level.terrain;
  grid.surfaces.resize(grid.heights.size());
  for (int i = 0; std::uint8_t& surface : grid.surfaces) {
    if (length(grid.vertex(i % grid.columns, i / grid.columns)) < 20) surface = 1;
    ++i;
  }
  return level;
}

// A bank along x = 0, up to ground that is 4 m higher.
Level bank_level(double slope_deg) {
  const double grade = std::tan(radians(slope_deg));
  return field_level([&](Vec2 at) { return std::clamp(at.x * grade, 0.0, 4.0); });
}

TEST(Paths, AreStraightOverOpenGround) {
  const Path path = plan(field_level(), agent("sedan"), {.from = {-70, -40, 0}, .to = {80, 55}});
  EXPECT_NEAR(length_of(path), length(Vec2{150, 95}), 0.5);
  EXPECT_NEAR(path.cost, length(Vec2{150, 95}), 0.5);
}

// The way around the disk is 7 m longer, and the way through has 40 m of it.
TEST(Paths, GoAroundACostlySurfaceUnlessThatCostsMore) {
  const NavAgent car = agent("offroader");
  const Surface mud{"mud", 0.45, 0.08};
  EXPECT_GT(nearest_approach(plan(patched_level(mud), car), {}), 18);
  EXPECT_GT(nearest_approach(plan(patched_level({.travel_cost = 5}), car), {}), 18);
  Surface cheap_mud = mud;
  cheap_mud.travel_cost = 1;
  EXPECT_LT(nearest_approach(plan(patched_level(cheap_mud), car), {}), 1);
  EXPECT_LT(nearest_approach(plan(patched_level(mud), agent("hovercraft")), {}), 1);
}

TEST(Paths, UseNoGapNarrowerThanTheVehicle) {
  for (const std::string name : {"motorcycle", "offroader", "truck", "tank"}) {
    SCOPED_TRACE(name);
    const double width = load_vehicle(name).body.size_m.y;
    EXPECT_LT(nearest_approach(plan(walled_level(0.98 * width, 10), agent(name)), {0, 60}), 5);
    EXPECT_EQ(plan(walled_level(0.98 * width, 0), agent(name)).status, PathStatus::kDisconnected);
    EXPECT_LT(nearest_approach(plan(walled_level(width + 2, 10), agent(name)), {}), 1);
  }
}

TEST(Paths, ClimbNoSlopePastWhatGripOrTheTiresAllow) {
  VehicleParams car = load_vehicle("offroader");
  EXPECT_EQ(plan(bank_level(25), agent(car)).status, PathStatus::kFound);
  EXPECT_EQ(plan(bank_level(47), agent(car)).status,
            PathStatus::kDisconnected);  // tan 47° > 1.05
  EXPECT_EQ(plan(bank_level(25), agent("sedan")).status,
            PathStatus::kDisconnected);  // on two wheels
  Level slippery = bank_level(25);
  slippery.surfaces[0].friction = 0.4;
  EXPECT_EQ(plan(slippery, agent(car)).status, PathStatus::kDisconnected);

  wheeled(car).tire.max_slope_deg = 20;
  Level level = bank_level(25);
  EXPECT_EQ(plan(level, agent(car)).status, PathStatus::kDisconnected);
  level.zones.push_back({.center = {0, 50, 0}, .size = {40, 12, 40}, .slope_limit = false});
  EXPECT_LT(nearest_approach(plan(level, agent(car)), {4, 50}), 6);
}

TEST(Paths, KeepEachKindToItsElement) {
  const Level river = river_level();
  EXPECT_EQ(plan(river, agent("offroader")).status, PathStatus::kDisconnected);
  EXPECT_EQ(plan(river, agent("hovercraft")).status, PathStatus::kFound);
  const NavAgent boat = agent("boat");
  const Path around = plan(river, boat, {.from = {-15, -40, 0}, .to = {-15, 40}});
  EXPECT_GT(nearest_approach(around, {-10, 0}), 10);
  EXPECT_EQ(plan(river, boat, {.from = {0, 40, 0}, .to = {60, 0}}).status,
            PathStatus::kNoGroundAtGoal);
  EXPECT_EQ(plan(river, boat, {.from = {90, 0, 1}, .to = {0, 40}}).status,
            PathStatus::kNoGroundAtStart);
}

TEST(Paths, CrossABridgeAndPassUnderItIfTheyFit) {
  Level level = river_level();
  add_box(level.scenery, {{-40, 46, 0.9}, {40, 54, 1.1}});
  EXPECT_LT(nearest_approach(plan(level, agent("offroader")), {0, 50}), 4);
  const PathQuery upriver{.from = {5, 20, 0}, .to = {5, 80}};
  EXPECT_EQ(plan(level, agent("boat"), upriver).status, PathStatus::kFound);

  Level low = walled_level(10, 0);
  add_box(low.scenery, {{-0.5, -5, 2.3}, {0.5, 5, 3}});
  EXPECT_EQ(plan(low, agent("offroader")).status, PathStatus::kFound);     // 1.9 m high
  EXPECT_EQ(plan(low, agent("truck")).status, PathStatus::kDisconnected);  // 2.9 m
}

TEST(Paths, BendAroundObstaclesAndLeaveAPluggedGap) {
  PathQuery query = kAcross;
  query.obstacles = {{{0, 0}, 4}};
  const NavAgent car = agent("offroader");
  const Path bent = plan(field_level(), car, query);
  EXPECT_GE(nearest_approach(bent, {}), 4);
  EXPECT_LT(length_of(bent), 125);
  EXPECT_LT(nearest_approach(plan(walled_level(5, 10), car, query), {0, 60}), 5);
}

TEST(NavMesh, FindsTheNearestPointAndTellsAClearLine) {
  const Level level = walled_level(0, 10);
  Navigation navigation(level);
  NavMesh& mesh = navigation.mesh_for(agent("offroader"));
  EXPECT_LT(distance(mesh.nearest_point({30, 7, 5}, 10).value(), {30, 7, 0}), 1e-3);
  // The wall's face is at 0.5, and the car is 2 m wide.
  EXPECT_NEAR(mesh.nearest_point({0.6, 7, 0}, 10).value().x, 2, 0.5);
  EXPECT_FALSE(mesh.nearest_point({0.6, 7, 0}, 0.5));
  EXPECT_FALSE(mesh.nearest_point({1e12, 0, 0}, 10));
  EXPECT_TRUE(mesh.is_clear({-50, 60, 0}, {50, 60}));
  EXPECT_FALSE(mesh.is_clear({-50, 40, 0}, {50, 40}));
}

TEST(NavMesh, DrawsReachablePointsEvenly) {
  const Level level = walled_level(0, 0);
  Navigation navigation(level);
  NavMesh& mesh = navigation.mesh_for(agent("offroader"));
  Random random(1);
  int in_quarter = 0;
  for (int i = 0; i < 400; ++i) {
    const Vec3 point = mesh.random_reachable_point({-20, 0, 0}, 1000, random).value();
    ASSERT_LT(point.x, -1.5);
    if (point.x < -50 && point.y > 0) ++in_quarter;
    ASSERT_LE(distance(mesh.random_reachable_point({20, 0, 0}, 9, random).value(), {20, 0, 0}), 9);
  }
  EXPECT_NEAR(in_quarter, 100, 26);  // three standard deviations
}

// Such ground is cut into slivers, with many islands and holes.
TEST(NavMesh, JoinsEveryPairOfReachablePointsOnBrokenGround) {
  Random random(3);
  const Level level = field_level([&](Vec2 at) {
    return 1.5 * std::sin(at.x / 3.1) * std::sin(at.y / 4.3) + random.between(0, 0.25);
  });
  Navigation navigation(level);
  NavMesh& mesh = navigation.mesh_for(agent("offroader"));
  Vec3 from = mesh.nearest_point({}, 50).value();
  for (int i = 0; i < 60; ++i) {
    const Vec3 to = mesh.random_reachable_point(from, 300, random).value();
    const Path path = find_path(mesh, {.from = from, .to = to.xy()});
    ASSERT_EQ(path.status, PathStatus::kFound);
    EXPECT_LT(distance(path.points.back(), to), 2.5);
    EXPECT_GE(path.cost, 0.99 * length((path.points.back() - from).xy()));
    from = to;
  }
}

TEST(NavMesh, BuildsOnlyWhatAPathNeedsOfTheLargestLevel) {
  Level level = plane_level(0.7, 0, 16384);
  add_box(level.scenery, {{7000, 6900, 0}, {7001, 7100, 3}});
  Navigation navigation(level);
  NavMesh& mesh = navigation.mesh_for(agent("offroader"));
  const Path near = find_path(mesh, {.from = {6950, 7000, 0}, .to = {7050, 7000}});
  EXPECT_NEAR(length_of(near), 2 * length(Vec2{50, 100}), 15);
  EXPECT_LT(mesh.statistics().tiles_built, 50);

  // 21 km is 330 of the 65,536 tiles laid end to end.
  PathSearch search(mesh, {.from = {-8000, -7000, 0}, .to = {8000, 7000}});
  std::optional<Path> far;
  while (!far) {
    const int before = mesh.statistics().tiles_built;
    far = search.advance(1000);
    ASSERT_LE(mesh.statistics().tiles_built - before, 1);
  }
  EXPECT_LT(length_of(*far), 1.01 * length(Vec2{16000, 14000}));
  EXPECT_LT(mesh.statistics().tiles_built, 1500);
}

TEST(NavMesh, SeesAnIslandWithoutSearchingTheMainland) {
  Level level = plane_level(1, 0, 16384);
  add_box(level.scenery, {{480, -20, 0}, {520, 20, 3}});
  Navigation navigation(level);
  NavMesh& mesh = navigation.mesh_for(agent("offroader"));
  EXPECT_EQ(find_path(mesh, {.to = {500, 0}}).status, PathStatus::kDisconnected);
  EXPECT_LT(mesh.statistics().tiles_built, 300);
}

class MeshCache : public testing::Test {
 protected:
  // Each is a run of its own, and finds the same way as one with no cache.
  MeshStatistics run(const std::string& vehicle = "offroader") const {
    Navigation navigation(level, folder);
    NavMesh& mesh = navigation.mesh_for(agent(vehicle));
    EXPECT_EQ(&mesh, &navigation.mesh_for(agent(vehicle)));
    EXPECT_EQ(find_path(mesh, kAcross).points, plan(level, agent(vehicle)).points);
    return mesh.statistics();
  }

  Level level = patched_level({.travel_cost = 5});
  TemporaryDirectory directory;
  std::string folder = directory.path();
};

TEST_F(MeshCache, ServesOnlyTheSameLevelAndClassOfVehicle) {
  const MeshStatistics first = run();
  const MeshStatistics second = run();
  EXPECT_EQ(second.tiles_built, 0);
  EXPECT_EQ(second.tiles_read, first.tiles_built);
  EXPECT_EQ(second.effort, first.effort);
  EXPECT_EQ(run("truck").tiles_read, 0);
  level.surfaces[1].travel_cost = 1;
  EXPECT_EQ(run().tiles_read, 0);
  level.terrain.heights[0] = 1;
  EXPECT_EQ(run().tiles_read, 0);
}

TEST_F(MeshCache, ReplacesDamagedTiles) {
  const int tiles = run().tiles_built;
  for (int i = 0; const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    if (++i % 3 == 0) {
      std::fstream(entry.path()).seekp(60) << "damage";
    } else {
      fs::resize_file(entry.path(), i % 3 == 1 ? 0 : entry.file_size() - 1);
    }
  }
  EXPECT_EQ(run().tiles_built, tiles);
  EXPECT_EQ(run().tiles_built, 0);
}

TEST_F(MeshCache, DoesWithoutAFolderThatCannotBeMade) {
  folder = directory.write("a-file", "");
  EXPECT_GT(run().tiles_built, 0);
}

TEST_F(MeshCache, KeepsThirtyTwoMeshesAndOtherPeoplesFiles) {
  const std::string note = directory.write("navigation/notes/mine.txt", "keep");
  std::optional<Navigation> navigation(std::in_place, level, folder);
  NavAgent vehicle = agent("offroader");
  for (int i = 0; i < 40; ++i) {
    vehicle.height += 0.01;
    navigation->mesh_for(vehicle).nearest_point({10, 10, 0}, 1);
  }
  navigation.reset();
  EXPECT_EQ(std::distance(fs::directory_iterator(directory.path("navigation")), {}), 33);
  EXPECT_EQ(read_text(note), "keep");
}

}  // namespace
}  // namespace switchback
