#include <gtest/gtest.h>

#include "client/desktop/camera/chase_camera.h"
#include "client/desktop/camera/free_camera.h"
#include "client/desktop/terrain/terrain_maps.h"
#include "client/desktop/terrain/terrain_tree.h"
#include "client/desktop/terrain/water_mesh.h"
#include "client/visuals/scenery.h"

namespace switchback::desktop {
namespace {

const VehicleSpec kCar{.chassis = Box::around({}, {2.2, 0.9, 0.7}), .radius = 2.5};

double flat(Vec2 /*at*/) { return 0; }

TEST(View, ProjectsTheEdgeOfItsFieldToTheEdgeOfThePicture) {
  const View view{.field_of_view = radians(90), .aspect = 2};
  EXPECT_NEAR(length(view.project({10, 20, 10}).value()), 0, 1e-12);
  EXPECT_EQ(view.project({10, 0, 0}), (Vec2{0.5, 0.5}));
  EXPECT_FALSE(view.project({-10, 0, 0}));
  EXPECT_TRUE(view.may_see(Box::around({10, 21, 0}, {1, 1, 1})));
  EXPECT_FALSE(view.may_see(Box::around({10, 24, 0}, {1, 1, 1})));
}

TEST(ChaseCamera, StartsBehindTheVehicleAndSeesAllOfIt) {
  const BodyState body{.position = {8000, -8000, 0.7}, .orientation = from_roll_pitch_yaw(0, 0, 2)};
  const View view = ChaseCamera().follow(body, kCar, flat, 0);
  EXPECT_LT(body.frame().to_local(view.eye.origin).x, -kCar.radius);
  for (const Vec3& corner : {kCar.chassis.min, kCar.chassis.max}) {
    const Vec2 place = view.project(body.frame().to_world(corner)).value();
    EXPECT_LT(std::max(std::abs(place.x - 0.5), std::abs(place.y - 0.5)), 0.5);
  }
}

TEST(ChaseCamera, StaysOutOfSteepHills) {
  const FloorHeight hills = [](Vec2 at) { return 6 * std::sin(at.x / 5) * std::cos(at.y / 7); };
  ChaseCamera camera;
  for (int frame = 0; frame < 1200; ++frame) {
    const Vec2 at{0.3 * frame, 0.1 * frame};
    const BodyState body{.position = {at.x, at.y, hills(at) + 0.7},
                         .orientation = from_roll_pitch_yaw(0.05 * frame, 0.02 * frame, 0)};
    const Vec3 eye = camera.follow(body, kCar, hills, 1.0 / 60).eye.origin;
    ASSERT_GE(eye.z - hills(eye.xy()), ChaseCamera::kClearance - 1e-9) << frame;
  }
}

TEST(ChaseCamera, SwingsAlikeAtTenAndAt240FramesASecond) {
  const auto eye_after_turn = [](int rate) {
    ChaseCamera camera;
    View view = camera.follow({}, kCar, flat, 0);
    for (int frame = 0; frame < rate * 3 / 10; ++frame) {
      view = camera.follow({.orientation = from_roll_pitch_yaw(0, 0, 1)}, kCar, flat, 1.0 / rate);
    }
    return view.eye.origin;
  };
  EXPECT_LT(distance(eye_after_turn(10), eye_after_turn(240)), 1e-6);
}

TEST(ChaseCamera, NeitherRollsWithALeanNorDivesWithAnAircraft) {
  const BodyState level{.position = {0, 0, 50}};
  BodyState tilted = level;
  tilted.orientation = from_roll_pitch_yaw(0.7, 0, 0);
  EXPECT_NEAR(ChaseCamera().follow(tilted, kCar, flat, 0).eye.axes.left.z, 0, 1e-9);
  VehicleSpec aircraft = kCar;
  aircraft.domain = MovementDomain::kAir;
  tilted.orientation = from_roll_pitch_yaw(0, 0.4, 0);
  EXPECT_LT(distance(ChaseCamera().follow(tilted, aircraft, flat, 0).eye.origin,
                     ChaseCamera().follow(level, aircraft, flat, 0).eye.origin),
            1e-6);
}

TEST(FreeCamera, TakesOverWithNoJumpAndFliesAboveTheGround) {
  const View start{.eye = looking_at({0, 0, 20}, {0, 10, 18})};
  const Level level{.terrain = plane_grid({2000, 2000})};
  const CameraCollision bounds(level);
  FreeCamera camera(start);
  View view = camera.fly({}, bounds, 0.1);
  EXPECT_EQ(view.eye.origin, start.eye.origin);
  EXPECT_LT(distance(view.eye.axes.forward, start.eye.axes.forward), 1e-6);
  for (int frame = 0; frame < 100; ++frame) {
    view = camera.fly({.throttle = 1, .rise = -1, .strafe = 1}, bounds, 0.1);
  }
  // It faces north, so its right is east.
  EXPECT_NEAR(view.eye.origin.x, 10 * FreeCamera::kSpeed, FreeCamera::kSpeed);
  EXPECT_NEAR(view.eye.origin.y, 10 * FreeCamera::kSpeed, FreeCamera::kSpeed);
  EXPECT_DOUBLE_EQ(view.eye.origin.z, ChaseCamera::kClearance);
}

TEST(GunnerView, LooksAlongTheBarrelFromBehindIt) {
  const Pose barrel{{5, 5, 9}, from_roll_pitch_yaw(0.3, -0.2, 2)};
  const View view = gunner_view(barrel, 3, flat);
  EXPECT_LT(length(view.project(barrel.frame().to_world(kForward * 1e4)).value() - Vec2{0.5, 0.5}),
            1e-3);
  EXPECT_GT(view.project(barrel.position).value().y, 0.5);
}

TEST(WaterMesh, LiesOnTheWavesThatBoatsFeelAndEndsAtTheShore) {
  const Water water{.center = {3000, 0}, .size = {400, 100}, .height = 2, .wave_height = 1};
  const Vec3 eye{3010.3, 40, 6};
  Box covered;
  int near = 0;
  for (const WaterVertex& point : water_mesh(water, eye, 77).points) {
    const Vec3 at = eye + Vec3{point.position[0], point.position[1], point.position[2]};
    covered = covered.with(at);
    if (length(at.xy() - eye.xy()) > 2 * water.wave_length) continue;
    ++near;
    ASSERT_NEAR(at.z, water.surface_at(at.xy(), 77), 1e-4);
  }
  EXPECT_GT(near, 500);
  EXPECT_LT(length(covered.min.xy() - Vec2{2800, -50}), 1e-3);
  EXPECT_LT(length(covered.max.xy() - Vec2{3200, 50}), 1e-3);
}

TEST(ChaseCamera, CutsAtARespawn) {
  const BodyState elsewhere{.position = {300, 0, 1}, .orientation = from_roll_pitch_yaw(0, 0, 3)};
  ChaseCamera camera;
  camera.follow({}, kCar, flat, 0);
  EXPECT_LT(distance(camera.follow(elsewhere, kCar, flat, 0.01).eye.origin,
                     ChaseCamera().follow(elsewhere, kCar, flat, 0).eye.origin),
            1e-9);
}

// Neither side is a power of two.
HeightGrid rolling_grid(double amplitude) {
  HeightGrid grid{.columns = 300, .rows = 171, .cell = {2, 3}};
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      grid.heights.push_back(
          static_cast<float>(amplitude * std::sin(column / 19.0) * std::cos(row / 13.0)));
    }
  }
  return grid;
}

bool holds(const TerrainChunk& chunk, int column, int row) {
  const int side = chunk.stride * kChunkSide;
  return column >= chunk.column && column < chunk.column + side && row >= chunk.row &&
         row < chunk.row + side;
}

// Of the chunk's triangles over a sample.
double drawn_height(const HeightGrid& grid, const TerrainChunk& chunk, int column, int row) {
  const int west = column - column % chunk.stride;
  const int south = row - row % chunk.stride;
  const int east = std::min(west + chunk.stride, grid.columns - 1);
  const int north = std::min(south + chunk.stride, grid.rows - 1);
  const auto at = [&](int x, int y) { return grid.heights[grid.index(x, y)]; };
  const HeightGrid quad{
      2, 2, {1, 1}, {at(west, south), at(east, south), at(west, north), at(east, north)}};
  return quad.height_at(
      {1.0 * (column - west) / (east - west) - 0.5, 1.0 * (row - south) / (north - south) - 0.5});
}

TEST(TerrainTree, DrawsEachVisibleCellOnceAndWithinTheTolerance) {
  constexpr double kTolerance = 0.004;
  const HeightGrid grid = rolling_grid(12);
  const View view{.eye = looking_at({-200, -100, 20}, {0, 0, 0})};
  const std::vector<TerrainChunk> chunks = TerrainTree(grid).select(view, kTolerance);
  for (int row = 0; row < grid.rows - 1; ++row) {
    for (int column = 0; column < grid.columns - 1; ++column) {
      const Vec3 point = grid.vertex(column, row);
      if (!view.may_see(Box{}.with(point))) continue;
      const auto over = [&](const TerrainChunk& chunk) { return holds(chunk, column, row); };
      ASSERT_EQ(std::ranges::count_if(chunks, over), 1);
      ASSERT_NEAR(drawn_height(grid, *std::ranges::find_if(chunks, over), column, row), point.z,
                  kTolerance * distance(point, view.eye.origin));
    }
  }
  EXPECT_LT(chunks.size(), grid.heights.size() / kChunkSide / kChunkSide / 2);
}

TEST(TerrainTree, FlatGroundIsOneChunkAndNoneWhenLookingAway) {
  const TerrainTree tree(rolling_grid(0));
  EXPECT_EQ(tree.select({.eye = looking_at({0, 0, 2}, {9, 0, 0})}, 0.001).size(), 1);
  EXPECT_TRUE(tree.select({.eye = looking_at({400, 0, 2}, {900, 0, 0})}, 0.001).empty());
}

Level grass_and_asphalt() {
  return {.surfaces = {{.friction = 0.7, .color = {0.2, 0.6, 0.2}}, {.color = {0.2, 0.2, 0.2}}},
          .terrain = rolling_grid(0)};
}

TEST(SurfaceMap, PutsAStraightEdgeHalfwayBetweenItsSamples) {
  Level level = grass_and_asphalt();
  for (std::size_t i = 0; i < level.terrain.heights.size(); ++i) {
    level.terrain.surfaces.push_back(i % 300 < 100 ? 0 : 1);
  }
  const std::vector<Texel> map = surface_map(level);
  const auto at = [&](int column) { return map[level.terrain.index(column, 50)]; };
  EXPECT_EQ(at(0), (Texel{51, 153, 51, 255}));
  EXPECT_EQ(at(100)[1], 51);
  EXPECT_EQ(at(99)[3], at(100)[3]);
  EXPECT_LT(at(99)[3], at(98)[3]);
}

TEST(SurfaceMap, PutsARoadsEdgeWhereItsRouteSays) {
  Level level = grass_and_asphalt();
  level.routes = {{.points = {{0, -200}, {0, 200}}, .width = 11}};
  for (std::size_t i = 0; i < level.terrain.heights.size(); ++i) {
    level.terrain.surfaces.push_back(i % 300 >= 147 && i % 300 <= 152 ? 1 : 0);
  }
  // Column 152 is at x = 5, and the edge a quarter of the way from there to the next.
  const std::vector<Texel> map = surface_map(level);
  const double inside = map[level.terrain.index(152, 80)][3];
  const double outside = map[level.terrain.index(153, 80)][3];
  EXPECT_NEAR(inside / (inside + outside), 0.25, 0.01);
}

TEST(Scenery, MarksOnlyPavedRoutes) {
  Level level = grass_and_asphalt();
  level.routes = {{.points = {{-50, 0}, {50, 0}}}};
  const auto piece_count = [&] { return Scenery(level).tiles().size(); };
  EXPECT_EQ(piece_count(), 0);
  level.terrain.surfaces.assign(level.terrain.heights.size(), 1);
  EXPECT_EQ(piece_count(), 1);
}

TEST(Scenery, KeepsAFarSolidExactAndMovesAMover) {
  const Vec3 far{8000.1234, -8000.4321, 3};
  Level level = grass_and_asphalt();
  level.scenery = {{far, far + kForward, far + kLeft}, {{{0, 1, 2}}}};
  level.movers = {{.mesh = level.scenery, .travel = {10, 0, 0}, .period = 4}};
  const Scenery scenery(level);
  std::vector<MeshInstance> instances = scenery.tiles();
  scenery.add_movers(level, 2, instances);
  ASSERT_EQ(instances.size(), 2);
  const auto [x, y, z] = instances[0].mesh->vertices[0].position;
  EXPECT_LT(distance(instances[0].pose.position + Vec3{x, y, z}, far), 1e-5);
  EXPECT_NEAR(instances[1].pose.position.x, 10, 1e-6);
}

}  // namespace
}  // namespace switchback::desktop
