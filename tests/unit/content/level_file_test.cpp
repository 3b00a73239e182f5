#include <gmock/gmock.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "common/content/level/shapes.h"
#include "common/content/level/waterway.h"
#include "common/content/load.h"
#include "common/core/box.h"
#include "common/core/scalar.h"
#include "tests/support/process/files.h"
#include "tests/unit/content/refusal.h"

namespace switchback {
namespace {

using testing::HasSubstr;

constexpr const char* kPlane = "size_m = [100, 100]\n";
constexpr const char* kMapped = "heightmap = 'map.png'\ncell_m = 2\nheight_range_m = [10, 265]\n";

class LevelFiles : public testing::Test {
 protected:
  // `rest` starts on line 3, in the terrain's table.
  Level level(const std::string& rest) const {
    return parse_level("format = 1\n[terrain]\n" + rest, folder_.path("level.toml"));
  }
  std::string refusal(const std::string& rest) const {
    return refusal_of([&] { level(rest); });
  }

  template <class Sample>
  void write_png(png_uint_32 width, png_uint_32 height, png_uint_32 format,
                 const std::vector<Sample>& samples,
                 const std::vector<std::uint8_t>& palette = {}) const {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = width,
                    .height = height,
                    .format = format,
                    .colormap_entries = static_cast<png_uint_32>(palette.size() / 3)};
    ASSERT_NE(png_image_write_to_file(&image, folder_.path("map.png").c_str(), 0, samples.data(), 0,
                                      palette.data()),
              0);
  }
  void write(const std::string& name, const std::string& text) const { folder_.write(name, text); }
  void cut_png_to(std::size_t bytes) const {
    folder_.write("map.png", read_text(folder_.path("map.png")).substr(0, bytes));
  }

 private:
  TemporaryDirectory folder_;
};

const Surface& surface_at(const Level& level, Vec2 at) {
  return level.surfaces.at(level.terrain.surface_at(at));
}

Box bounds_of(const Mesh& mesh) {
  Box bounds;
  for (const Vec3& vertex : mesh.vertices) bounds = bounds.with(vertex);
  return bounds;
}

TEST_F(LevelFiles, ScrapShapesFillTheirSizeAndFaceOutward) {
  for (const std::string shape : {"corrugated", "wreck"}) {
    const Mesh mesh =
        level(kPlane + ("[[solid]]\nsize_m = [4, 2, 1]\nshape = '" + shape + "'")).scenery;
    const Box bounds = bounds_of(mesh);
    EXPECT_TRUE((Box{{-2, -1, 0}, {2, 1, 1}}.contains(bounds))) << shape;
    EXPECT_GT(bounds.max.z, 0.85) << shape;
    EXPECT_NEAR(volume_of(mesh), 6, 2) << shape;
  }
  const Mesh tire = level(kPlane + std::string("[[solid]]\nshape = 'tire'\nradius_m = 1")).scenery;
  EXPECT_EQ(bounds_of(tire).max.x, 1);
  // By Pappus, a section of 0.165 m² goes round at 0.75 m; an octagon has 90% of a circle's area.
  EXPECT_NEAR(volume_of(tire), 0.165 * 2 * kPi * 0.75 * 0.9, 0.03);
}

TEST_F(LevelFiles, CopiesStackAndStrayAndTakeOneOfTheirSurfacesEach) {
  const std::string boxes =
      kPlane +
      std::string("[[solid]]\nshape = 'box'\nsize_m = [1, 1, 2]\nstack = 20\njitter_m = 3\n");
  const Level pile = level(boxes + "surfaces = ['ice', 'mud']");
  const Box bounds = bounds_of(pile.scenery);
  EXPECT_NEAR(bounds.max.z, 40, 1e-9);
  EXPECT_NEAR(bounds.max.x, 3, 0.5);
  EXPECT_NEAR(bounds.min.y, -3, 0.5);
  std::set<std::string> names;
  for (const MeshTriangle& face : pile.scenery.triangles)
    names.insert(pile.surfaces[face.surface].name);
  EXPECT_THAT(names, testing::ElementsAre("ice", "mud"));
  EXPECT_THAT(refusal(boxes + "surfaces = ['ice', 'gold']"), HasSubstr("surfaces[1]"));
}

TEST_F(LevelFiles, APlaneRisesEastwardAtItsSlopeWithAnyCells) {
  for (const char* cells : {"", "cell_m = 2"}) {
    const Level slope = level(std::string("size_m = [100, 40]\nslope_deg = 20\n") + cells);
    EXPECT_EQ(slope.terrain.size(), (Vec2{100, 40}));
    EXPECT_EQ(slope.terrain.columns, *cells == 0 ? 2 : 51);
    EXPECT_NEAR(slope.terrain.height_at({30, 7}), 30 * std::tan(radians(20)), 1e-5);
    EXPECT_EQ(surface_at(slope, {}).friction, 1);
  }
}

TEST_F(LevelFiles, ASurfaceTableChangesOnlyWhatItNames) {
  const Level plain = level(std::string(kPlane) + "surface = 'mud'");
  const Level changed =
      level(std::string(kPlane) + "surface = 'mud'\n[surface.mud]\nfriction = 0.2");
  EXPECT_EQ(surface_at(changed, {}).friction, 0.2);
  EXPECT_EQ(surface_at(changed, {}).rolling_resistance, surface_at(plain, {}).rolling_resistance);
  EXPECT_GT(surface_at(plain, {}).rolling_resistance, 0);
}

TEST_F(LevelFiles, EveryKindOfPngGivesTheSameHeightsWithTheTopRowNorth) {
  const auto expect_heights = [&] {
    const HeightGrid grid = level(kMapped).terrain;
    EXPECT_EQ(grid.size(), (Vec2{4, 2}));
    EXPECT_THAT(grid.heights, testing::ElementsAre(40, 50, 265, 10, 20, 30));
  };
  const std::vector<std::uint8_t> gray{0, 10, 20, 30, 40, 255};
  std::vector<std::uint16_t> deep;
  std::vector<std::uint8_t> rgb;
  std::vector<std::uint8_t> rgba;
  std::vector<std::uint8_t> gray_alpha;
  for (const std::uint8_t value : gray) {
    deep.push_back(static_cast<std::uint16_t>(value * 257));
    rgb.insert(rgb.end(), 3, value);
    rgba.insert(rgba.end(), {value, value, value, 100});
    gray_alpha.insert(gray_alpha.end(), {value, 100});
  }
  write_png(3, 2, PNG_FORMAT_GRAY, gray);
  expect_heights();
  write_png(3, 2, PNG_FORMAT_LINEAR_Y, deep);
  expect_heights();
  write_png(3, 2, PNG_FORMAT_GA, gray_alpha);
  expect_heights();
  write_png(3, 2, PNG_FORMAT_RGB, rgb);
  expect_heights();
  write_png(3, 2, PNG_FORMAT_RGBA, rgba);
  expect_heights();
  write_png<std::uint8_t>(3, 2, PNG_FORMAT_RGB_COLORMAP, {0, 1, 2, 3, 4, 5}, rgb);
  expect_heights();
}

TEST_F(LevelFiles, SixteenBitsAreAllKept) {
  write_png<std::uint16_t>(2, 2, PNG_FORMAT_LINEAR_Y, {0, 1, 17009, 65535});
  EXPECT_THAT(
      level("heightmap = 'map.png'\nsize_m = [8, 4]\nheight_range_m = [0, 6553.5]").terrain.heights,
      testing::ElementsAre(1700.9F, 6553.5F, 0, 0.1F));
}

TEST_F(LevelFiles, ABadPictureIsRefusedWithItsCause) {
  EXPECT_THAT(refusal(kMapped), HasSubstr("level.toml:3: terrain.heightmap: "));
  write_png(64, 64, PNG_FORMAT_GRAY, std::vector<std::uint8_t>(4096));
  EXPECT_THAT(refusal("heightmap = 'map.png'\ncell_m = 300\nheight_range_m = [0, 1]"),
              HasSubstr("cells of 260.06 m fit"));
  cut_png_to(60);
  EXPECT_THAT(refusal(kMapped), HasSubstr("is a damaged PNG picture"));
  cut_png_to(3);
  EXPECT_THAT(refusal(kMapped), HasSubstr("is not a PNG picture"));
}

TEST_F(LevelFiles, AnOversizedPictureIsRefusedBeforeItsPixelsAreRead) {
  write_png(9000, 2, PNG_FORMAT_GRAY, std::vector<std::uint8_t>(18000));
  cut_png_to(60);
  EXPECT_THAT(refusal(kMapped), HasSubstr("is 9000 by 2 pixels, and the limit is 8193"));
}

TEST_F(LevelFiles, ASurfaceMapPaintsByNearestColorAndTransparencyLeavesTheGround) {
  write_png<std::uint8_t>(2, 2, PNG_FORMAT_RGBA,
                          {250, 5, 0, 255, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 0, 255});
  const std::string start = std::string(kPlane) + "cell_m = 1\nsurface_map = 'map.png'\n" +
                            "[surface.ice]\npaint = '#0000ff'\n";
  const Level painted = level(start + "[surface.sand]\npaint = '#FF0000'");
  EXPECT_EQ(surface_at(painted, {-5, 5}).name, "sand");
  EXPECT_EQ(surface_at(painted, {5, 5}).name, "ice");
  EXPECT_EQ(surface_at(painted, {-5, -5}).name, "asphalt");
  EXPECT_THAT(refusal(start), HasSubstr("colors that stand for no surface"));
}

TEST_F(LevelFiles, APatchPaintsAndRaisesItsRectangleAndSlopesOverItsBank) {
  const Level patched = level(std::string(kPlane) + "cell_m = 1\n[[patch]]\ncenter_m = [10, 0]\n" +
                              "size_m = [8, 4]\nsurface = 'mud'\nraise_m = 2\nbank_m = 6");
  EXPECT_EQ(surface_at(patched, {14, 2}).name, "mud");
  EXPECT_EQ(surface_at(patched, {15, 2}).name, "asphalt");
  EXPECT_EQ(patched.terrain.height_at({14, 0}), 2);
  EXPECT_EQ(patched.terrain.height_at({17, 0}), 1);
  EXPECT_EQ(patched.terrain.height_at({20, 0}), 0);
}

TEST_F(LevelFiles, SolidsStandOnTheTerrainTurnedAndRepeated) {
  const Level built = level(std::string(kPlane) + "slope_deg = 45\n[[solid]]\nshape = 'box'\n" +
                            "size_m = [4, 2, 1]\nat_m = [10, 5]\nlift_m = 0.5\nheading_deg = 90\n" +
                            "count = 3.0\nstep_m = [0, 10, 1]\nsurface = 'ice'");
  const Box bounds = bounds_of(built.scenery);
  EXPECT_LT(distance(bounds.min, {9, 3, 10.5}), 1e-5);
  EXPECT_LT(distance(bounds.max, {11, 27, 13.5}), 1e-5);
  EXPECT_NEAR(volume_of(built.scenery), 3 * 8, 1e-6);
  EXPECT_EQ(built.surfaces.at(built.scenery.triangles.at(0).surface).name, "ice");
}

TEST_F(LevelFiles, MoversZonesWaterSpawnsAndRoutesAreRead) {
  const Level built = parse_level(R"(format = 1
sleep = false
terrain.size_m = [100, 100]
zone = [{ center_m = [0, 0, 0], size_m = [4, 4, 4], slope_limit = false }]
water = [{ center_m = [9, 9], size_m = [2, 2], height_m = 0.5 }]
spawn = [{ at_m = [3, 4], heading_deg = 90 }]
route = [{ name = "lap", points_m = [[0, 0], [5, 0], [5, 5]], closed = true }]
[[solid]]
shape = "cylinder"
radius_m = 3
length_m = 0.2
at_m = [20, 0]
motion = { travel_m = [8, 0, 0], period_s = 4, spin_degps = 45 })",
                                  "level.toml");
  EXPECT_FALSE(built.sleep);
  EXPECT_FALSE(built.limits_slope_at({1, 1, 1}));
  EXPECT_EQ(built.water_height_at({9, 9}), 0.5);
  EXPECT_EQ(built.spawns.at(0).at, (Vec2{3, 4}));
  EXPECT_TRUE(built.routes.at(0).closed);
  EXPECT_TRUE(built.scenery.triangles.empty());
  const Pose halfway = built.movers.at(0).pose_at(2);
  EXPECT_LT(distance(halfway.position, {28, 0, 0}), 1e-9);
  EXPECT_NEAR(heading(halfway.orientation), kPi / 2, 1e-9);
}

TEST_F(LevelFiles, AMistakeGetsItsLineKeyAndReason) {
  for (const auto& [rest, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"surface = 'gras'", ":4: terrain.surface: \"gras\" is not built in"},
           {"height_range_m = [0, 1]", ":4: terrain.height_range_m: needs a heightmap"},
           {"[[spawn]]\nat_m = [0, 0]\n[[spawn]]\nat_m = [51, 0]",
            ":7: spawn[1].at_m: lies outside"},
           {"[spawn]\nat_m = [0, 0]", ":4: spawn: must be tables headed [[spawn]]"},
           {"[surface.ice]\ncolor = 'blue'", ":5: surface.ice.color: must be a color"},
           {"[[solid]]\nshape = 'sphere'\nradius_m = 1\ncount = 1.5", "must be a whole number"},
           {"[[solid]]\nshape = 'sphere'\nradius_m = 1\ncount = 9999\nstep_m = [1, 0, 0]",
            ":4: solid[0]: takes the level past its limit"},
           {"[[solid]]\nshape = 'sphere'\nradius_m = 9000", ":4: solid[0]: reaches over 16384 m"},
           {"[[solid]]\nshape = 'mesh'\nvertices_m = [[0, 0, 0]]\ntriangles = [[0, 0, 1]]",
            ":7: solid[0].triangles[0]: names vertex 1"},
           {"[[patch]]\ncenter_m = [0, 0]\nsize_m = [5, 5]", ":4: patch[0]: holds no sample"}}) {
    EXPECT_THAT(refusal(std::string(kPlane) + rest), HasSubstr(message));
  }
  EXPECT_THAT(refusal("size_m = [16000, 16000]\ncell_m = 0.05"),
              HasSubstr(":4: terrain.cell_m: makes 320001 by 320001 samples"));
}

TEST(Shapes, EachFacesOutwardStandsOnItsOriginAndHasTheVolumeOfGeometry) {
  const MeshShape inside_out{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                             {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}}};
  const double ellipsoid = kPi / 6 * 24;
  for (const auto& [shape, volume, tolerance] :
       std::initializer_list<std::tuple<Shape, double, double>>{
           {BoxShape{{2, 3, 4}}, 24, 1e-9},
           {RampShape{{{2, 3, 4}}}, 12, 1e-9},
           {CylinderShape{1, 3, Axis::kX}, 3 * kPi, 0.005},
           {CylinderShape{1, 3, Axis::kY}, 3 * kPi, 0.005},
           {CylinderShape{1, 3, Axis::kZ}, 3 * kPi, 0.005},
           {SphereShape{2}, 32 * kPi / 3, 0.03},
           {RockShape{{2, 3, 4}}, ellipsoid, 0.4},
           {inside_out, 1.0 / 6, 1e-9}}) {
    const Mesh mesh = mesh_of(shape);
    EXPECT_NEAR(volume_of(mesh), volume, volume * tolerance) << shape.index();
    EXPECT_NEAR(bounds_of(mesh).min.z, 0, 1e-9);
    Vec3 inside;
    for (const Vec3& vertex : mesh.vertices)
      inside += vertex / static_cast<double>(mesh.vertices.size());
    for (const MeshTriangle& triangle : mesh.triangles) {
      const auto [a, b, c] = triangle.corners;
      const auto& at = mesh.vertices;
      EXPECT_GT(dot(cross(at[b] - at[a], at[c] - at[a]), at[a] - inside), 0) << shape.index();
    }
  }
}

// At 20 m/s, no bend takes over 0.6 g and no crest or dip changes the load by over a quarter.
void expect_smooth_asphalt(const Level& valley, const Route& road) {
  const std::size_t count = road.points.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 a = road.points[i];
    const Vec2 b = road.points[(i + 1) % count];
    const Vec2 c = road.points[(i + 2) % count];
    const double step = length(b - a);
    const HeightGrid& grid = valley.terrain;
    const double crest = grid.height_at(a) - 2 * grid.height_at(b) + grid.height_at(c);
    ASSERT_LT(square(20 / step) * length(a - b * 2 + c), 0.6 * kGravity) << i;
    ASSERT_LT(square(20 / step) * std::abs(crest), 0.25 * kGravity) << i;
    ASSERT_LT(std::abs(grid.height_at(b) - grid.height_at(a)), 0.12 * step) << i;
    ASSERT_EQ(surface_at(valley, a).name, "asphalt") << i;
  }
}

TEST_F(LevelFiles, EveryValleyHasASmoothRoadWithSpawnPointsOnIt) {
  for (const char* seed : {"1", "2", "3"}) {
    const Level valley = level(std::string("generator = 'valley'\nseed = ") + seed);
    ASSERT_TRUE(valley.routes.at(0).closed);
    expect_smooth_asphalt(valley, valley.routes[0]);
    ASSERT_GE(valley.spawns.size(), 64U);
    for (const SpawnPoint& spawn : valley.spawns) {
      EXPECT_EQ(surface_at(valley, spawn.at).name == "asphalt", spawn.kind.empty());
    }
  }
}

double depth_at(const Level& level, Vec2 at) {
  const double ground = level.terrain.height_at(at);
  return level.water_height_at(at).value_or(ground) - ground;
}

// The greatest depth on the way out from the origin, in the band where the river runs.
double river_depth(const Level& valley, double bearing_deg) {
  const Vec2 out{std::cos(radians(bearing_deg)), std::sin(radians(bearing_deg))};
  double deepest = 0;
  for (int far = 90; far < 160; ++far) deepest = std::max(deepest, depth_at(valley, out * far));
  return deepest;
}

void expect_lake_river_and_ford(const Level& valley) {
  for (int bearing = 0; bearing < 360; bearing += 3) {
    const Vec2 out{std::cos(radians(bearing)), std::sin(radians(bearing))};
    ASSERT_GE(depth_at(valley, kLakeCenter + out * 75), 2) << bearing;
    if (std::abs(bearing - 315) > 15) {
      ASSERT_GE(river_depth(valley, bearing), 1.9) << bearing;
    }
  }
  EXPECT_NEAR(river_depth(valley, 315), 0.2, 0.1);
}

TEST_F(LevelFiles, EveryValleyHasALakeARiverAndAFordWithOnlyBoatsInThem) {
  for (const char* seed : {"1", "2", "3", "4"}) {
    SCOPED_TRACE(seed);
    const Level valley = level(std::string("generator = 'valley'\nseed = ") + seed);
    expect_lake_river_and_ford(valley);
    for (const SpawnPoint& spawn : valley.spawns) {
      EXPECT_EQ(depth_at(valley, spawn.at) > 0, spawn.kind == "boat");
    }
    for (const ParkedVehicle& parked : valley.parked) {
      EXPECT_EQ(depth_at(valley, parked.at) > 0,
                parked.vehicle == "boat" || parked.vehicle == "barge");
      EXPECT_NE(surface_at(valley, parked.at).name, "asphalt");
    }
  }
}

TEST_F(LevelFiles, ParksShippedVehiclesAndFilesBesideIt) {
  write("box.toml",
        "format = 1\nname = 'Box'\nkind = 'loose'\n[body]\nmass_kg = 9\n"
        "size_m = [1, 1, 1]\ncenter_of_mass_height_m = 0.5\n");
  const Level yard = level(std::string(kPlane) +
                           "[[parked]]\nvehicle = 'tank'\nat_m = [3, 4]\nheading_deg = 90\n"
                           "[[parked]]\nvehicle = 'box.toml'\nat_m = [0, 0]\nlift_m = 2\n");
  ASSERT_EQ(yard.parked.size(), 2U);
  EXPECT_EQ(yard.parked[0].vehicle, "tank");
  EXPECT_EQ(yard.parked[0].at, (Vec2{3, 4}));
  EXPECT_EQ(yard.parked[0].heading_deg, 90);
  EXPECT_EQ(load_vehicle(yard.parked[1].vehicle).name, "Box");
  EXPECT_EQ(yard.parked[1].lift, 2);
}

TEST_F(LevelFiles, RefusesToParkWhatItCannotLoadOrPlace) {
  const std::string said =
      refusal(std::string(kPlane) + "[[parked]]\nvehicle = 'tnak'\nat_m = [300, 4]\n");
  EXPECT_THAT(said, HasSubstr("level.toml:5: parked"));
  EXPECT_THAT(said, HasSubstr("neither a file nor a shipped vehicle"));
  EXPECT_THAT(said, HasSubstr("at_m: lies outside the terrain"));
}

TEST(ShippedLevels, TheValleyIsTheSameEachTimeInWholeStepsOfHeight) {
  const std::vector<float> heights = load_level("valley").terrain.heights;
  EXPECT_EQ(heights, load_level("valley").terrain.heights);
  EXPECT_TRUE(std::ranges::all_of(heights, [](float z) { return std::round(z * 512) == z * 512; }));
}

TEST(ShippedLevels, NothingOnTheRoughTrackIsOverTwentyCentimetersHigh) {
  const Level ground = load_level("proving-ground");
  const Route& track = ground.routes.at(0);
  ASSERT_EQ(track.name, "rough-track");
  const Box lane{{track.points.front().x, -track.width / 2, -9},
                 {track.points.back().x, track.width / 2, 9}};
  double top = 0;
  for (const Vec3& vertex : ground.scenery.vertices) {
    if (lane.contains({vertex, vertex})) top = std::max(top, vertex.z);
  }
  EXPECT_NEAR(top, 0.2, 1e-6);
}

}  // namespace
}  // namespace switchback
