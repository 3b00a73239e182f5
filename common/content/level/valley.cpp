// Generates a valley: a ring of hills around a rolling floor, a closed road, water and a jump.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "common/content/level/bake_steps.h"
#include "common/content/level/noise.h"
#include "common/content/level/waterway.h"
#include "common/content/road/road_grader.h"
#include "common/core/curve.h"
#include "common/core/random.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

// Lengths are in meters.
constexpr int kSamples = 513;
constexpr double kCell = 2;
constexpr double kHalfSize = kCell * (kSamples - 1) / 2;
constexpr double kHeightStep = 1.0 / 512;  // heights in whole steps compress well

constexpr double kRoadWidth = 12;
constexpr double kRoadSpacing = 4;  // between the points of its route

// The dirt lane with the jump, from the road's start.
constexpr Vec2 kJumpStart{-50, -32};
constexpr Vec2 kJumpEnd{120, -32};

// The level yard beside the road's start.
constexpr Vec2 kYardFromStart{0, 32};
constexpr Vec2 kYardHalfSize{22, 12};  // with a half circle more at each end

constexpr Vec2 kHill{60, 35};
constexpr double kShoreHeight = 0.5;  // the least by which dry land is above the water
constexpr double kWaveHeight = 0.25;

// Indices into the level's surfaces. The rest of the ground has surface 0.
struct ValleySurfaces {
  std::uint8_t road = 0;
  std::uint8_t dirt = 0;
  std::uint8_t mud = 0;
  std::uint8_t rock = 0;
};

Vec2 direction_of(double angle) { return {trig::cos(angle), trig::sin(angle)}; }

// Adds the angles of two unit vectors, for a fraction of the cost of a cosine.
Vec2 turned(Vec2 a, Vec2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

// The natural terrain, before roads and water change it.
class Landscape {
 public:
  explicit Landscape(Random random)
      : lobe_phases_{direction_of(random.between(0, 2 * kPi)),
                     direction_of(random.between(0, 2 * kPi)),
                     direction_of(random.between(0, 2 * kPi))},
        floor_noise_(random.bits(), 300, 2),
        bump_noise_(random.bits(), 55, 2),
        ridge_noise_(random.bits(), 290, 4) {}

  // The road is a circle with two, three and five lobes added. At worst their dents meet in a bend
  // of 70 m radius, which takes 0.6 g at 20 m/s.
  double road_radius(Vec2 direction) const {
    const Vec2 twice = turned(direction, direction);
    const Vec2 thrice = turned(twice, direction);
    return 255 *
           (1 + 0.14 * turned(twice, lobe_phases_[0]).x + 0.11 * turned(thrice, lobe_phases_[1]).x +
            0.04 * turned(turned(twice, thrice), lobe_phases_[2]).x);
  }

  double floor_height(Vec2 at) const { return 7 * floor_noise_.rolling(at); }
  double bump_height(Vec2 at) const { return bump_noise_.rolling(at); }

  double height(Vec2 at) const {
    const double bumps = bump_height(at);
    const double hill = smoothstep(1 - length(at - kHill) / 125);
    const double rim = rim_share(at);
    const double ridge = hill + rim > 0 ? ridge_noise_.ridged(at) : 0;
    return floor_height(at) + 0.9 * bumps + hill * (14 + 12 * ridge) + rim * (46 + 58 * ridge);
  }

 private:
  // 0 on the floor, which follows the road's shape, and 1 on the crest.
  double rim_share(Vec2 at) const {
    constexpr double kNearestFoot = 230;
    const double out = length(at);
    if (out < kNearestFoot) return 0;
    const double foot = road_radius(at * (1 / out)) + 50;
    // The crest runs along a square with rounded corners.
    const double squareness =
        out / std::sqrt(std::sqrt(square(square(at.x)) + square(square(at.y))));
    return smoothstep((out - foot) / (kHalfSize * squareness - foot));
  }

  std::array<Vec2, 3> lobe_phases_;
  Noise floor_noise_;
  Noise bump_noise_;
  Noise ridge_noise_;
};

template <class Visit>
void for_each_sample(const HeightGrid& grid, const Visit& visit) {
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      visit(grid.index(column, row), grid.vertex(column, row).xy());
    }
  }
}

// Evenly spaced and counterclockwise from the southernmost point, so the road starts toward +x.
std::vector<Vec2> road_points(const Landscape& land) {
  constexpr int kSteps = 7200;
  std::vector<Vec2> fine;
  for (int i = 0; i < kSteps; ++i) {
    const Vec2 direction = direction_of(2 * kPi * i / kSteps);
    fine.push_back(direction * land.road_radius(direction));
  }
  std::ranges::rotate(fine, std::ranges::min_element(fine, {}, &Vec2::y));
  fine.push_back(fine.front());

  Curve east{{0, fine[0].x}};  // by distance along the road
  Curve north{{0, fine[0].y}};
  for (std::size_t i = 1; i < fine.size(); ++i) {
    const double along = east.back().x + length(fine[i] - fine[i - 1]);
    east.push_back({along, fine[i].x});
    north.push_back({along, fine[i].y});
  }
  const auto count = static_cast<int>(east.back().x / kRoadSpacing);
  std::vector<Vec2> points;
  for (int i = 0; i < count; ++i) {
    const double along = east.back().x * i / count;
    points.push_back({value_at(east, along), value_at(north, along)});
  }
  return points;
}

std::vector<Vec3> center_line_of(const Route& road, const Landscape& land) {
  std::vector<Vec3> line;
  line.reserve(road.points.size() + 1);
  for (const Vec2 point : road.points) line.push_back({point.x, point.y, land.floor_height(point)});
  line.push_back(line.front());
  return line;
}

// Straight and of one grade, with a point for each cell.
std::vector<Vec3> lane_of(const Route& jump, const Landscape& land) {
  const auto on_floor = [&](Vec2 at) { return Vec3{at.x, at.y, land.floor_height(at)}; };
  const Vec3 start = on_floor(jump.points.front());
  const Vec3 end = on_floor(jump.points.back());
  const auto steps = static_cast<int>((end.x - start.x) / kCell);
  std::vector<Vec3> lane;
  for (int i = 0; i <= steps; ++i) lane.push_back(mix(start, end, static_cast<double>(i) / steps));
  return lane;
}

// A takeoff of 14°, a table and a long landing.
std::vector<Vec3> with_jump(std::vector<Vec3> lane) {
  const Curve profile{{80, 0}, {84, 0.3}, {88, 1.1}, {92, 2.1}, {100, 2.1}, {130, 0}};
  for (Vec3& point : lane) point.z += value_at(profile, point.x - lane.front().x);
  return lane;
}

// Digs the lake and the river. Their surface is below all else in its square, the road included.
Water add_water(const Landscape& land, HeightGrid& grid) {
  double lowest = kMaxLevelHeight;
  for_each_sample(grid, [&](std::size_t index, Vec2 at) {
    if (std::max(std::abs(at.x), std::abs(at.y)) > kWaterwayRadius) return;
    lowest = std::min({lowest, land.floor_height(at), static_cast<double>(grid.heights[index])});
  });
  const double surface = lowest - kShoreHeight;
  for_each_sample(grid, [&](std::size_t index, Vec2 at) {
    grid.heights[index] =
        static_cast<float>(surface + carve_waterway(at, grid.heights[index] - surface));
  });
  return {.size = Vec2{2, 2} * kWaterwayRadius, .height = surface, .wave_height = kWaveHeight};
}

// Rock where it is steep, dirt on the slopes below, on the shore and in patches, and mud on the
// bed.
void paint_ground(const Landscape& land, const Water& water, const ValleySurfaces& surfaces,
                  HeightGrid& grid) {
  for_each_sample(grid, [&](std::size_t index, Vec2 at) {
    const Vec3 normal = grid.normal_at(at);
    const double patch_noise = land.bump_height(at);
    const double slope = length(normal.xy()) / normal.z + 0.12 * patch_noise;
    const double above_water = grid.heights[index] - water.height;
    if (length(at) < kWaterwayRadius + 10 && above_water < 0.7) {
      grid.surfaces[index] = above_water < -0.5 ? surfaces.mud : surfaces.dirt;
    } else if (slope > 0.68) {
      grid.surfaces[index] = surfaces.rock;
    } else if (slope > 0.6 || patch_noise > 0.85) {
      grid.surfaces[index] = surfaces.dirt;
    }
  });
}

// Level, at the height of the road's start.
void grade_yard(Vec2 yard, double bank, const Landscape& land, std::uint8_t surface,
                HeightGrid& grid) {
  const double height = land.floor_height(yard - kYardFromStart);
  const std::array<Vec3, 2> line{
      {{yard.x - kYardHalfSize.x, yard.y, height}, {yard.x + kYardHalfSize.x, yard.y, height}}};
  const double half = kYardHalfSize.y;
  grade_road(line, {.paved = half, .level = half, .reach = half + bank, .surface = surface}, grid);
}

// Facing along the road, `back` points before its start.
SpawnPoint beside(const Route& road, std::size_t back, double to_left, const char* kind) {
  const std::size_t count = road.points.size();
  const std::size_t i = count - back;
  const Vec2 ahead = road.points[(i + 1) % count] - road.points[i - 1];
  return {road.points[i % count] + Vec2{-ahead.y, ahead.x} * (to_left / length(ahead)),
          std::round(degrees(trig::atan2(ahead.y, ahead.x))), kind};
}

// Those for any vehicle come first, and are on the road.
std::vector<SpawnPoint> valley_spawns(const Route& road) {
  std::vector<SpawnPoint> spawns;
  // Staggered on both lanes, back from the start and all the way around.
  constexpr std::size_t kPointsApart = 3;
  for (std::size_t place = 0; place < road.points.size() / kPointsApart; ++place) {
    const double lane = (place % 2 == 0 ? -0.25 : 0.25) * road.width;
    spawns.push_back(beside(road, place * kPointsApart, lane, ""));
  }
  // On the inner verge, clear of the yard.
  constexpr double kVerge = 15;
  for (std::size_t back = 14; back + 24 < road.points.size(); back += 10) {
    spawns.push_back(beside(road, back, kVerge, "helicopter"));
    spawns.push_back(beside(road, back + 5, kVerge, "turret"));
  }
  // Around the lake, every other place first, all heading the same way around.
  for (const int first_deg : {0, 20}) {
    for (int angle_deg = first_deg; angle_deg < 360; angle_deg += 40) {
      spawns.push_back({kLakeCenter + direction_of(radians(angle_deg)) * 45,
                        static_cast<double>((angle_deg + 110) % 360), "boat"});
    }
  }
  return spawns;
}

std::vector<ParkedVehicle> valley_parked(Vec2 yard) {
  std::vector<ParkedVehicle> parked{
      {"trailer", yard + Vec2{-20, -4}},        {"trailer", yard + Vec2{-20, 2}},
      {"tank", yard + Vec2{-9, 6}, -90},        {"helicopter", yard + Vec2{6, 6}, -90},
      {"turret", yard + Vec2{20, 7}, -90},      {"boat", kLakeCenter + Vec2{22, -76}, 100},
      {"barge", kLakeCenter + Vec2{4, -76}, 90}};
  constexpr double kCrateHeight = 0.9;
  for (const double tier : {0, 1, 2}) {
    parked.push_back({"crate", yard + Vec2{24, -4}, 0, tier * kCrateHeight});
  }
  for (const Vec2 place : {Vec2{16, -4}, Vec2{17, -3.4}, Vec2{17, -4.6}}) {
    parked.push_back({"barrel", yard + place});
  }
  for (const double east : {-10, -5, 0, 5, 10}) parked.push_back({"cone", yard + Vec2{east, -9}});
  return parked;
}

}  // namespace

Level generate_valley(std::uint64_t seed, const SurfaceTable& table,
                      std::vector<Problem>& problems) {
  const auto index_of = [&](const char* name) { return table.index_of(name, "", problems); };
  const ValleySurfaces surfaces{index_of("asphalt"), index_of("dirt"), index_of("mud"),
                                index_of("rock")};
  const Landscape land{Random(seed)};
  Level level;
  HeightGrid& grid = level.terrain;
  grid = {.columns = kSamples, .rows = kSamples, .cell = {kCell, kCell}};
  grid.heights.resize(grid.index(0, kSamples));
  grid.surfaces.resize(grid.heights.size());
  for_each_sample(grid, [&](std::size_t index, Vec2 at) {
    grid.heights[index] = static_cast<float>(land.height(at));
  });
  level.waters = {add_water(land, grid)};
  paint_ground(land, level.waters.front(), surfaces, grid);

  const Route road{"road", road_points(land), true, kRoadWidth};
  const Route jump{"jump", {road.points[0] + kJumpStart, road.points[0] + kJumpEnd}, false, 10};
  // The road comes after the wide banks of the lane and the yard, so that they leave it smooth.
  const Vec2 yard = road.points[0] + kYardFromStart;
  grade_yard(yard, 22, land, surfaces.dirt, grid);
  const std::vector<Vec3> lane = lane_of(jump, land);
  grade_road(lane, {.paved = 5, .level = 10, .reach = 45, .surface = surfaces.dirt}, grid);
  grade_road(center_line_of(road, land),
             {.paved = kRoadWidth / 2, .level = 9, .reach = 32, .surface = surfaces.road}, grid);
  grade_road(with_jump(lane), {.paved = 5, .level = 5, .reach = 11, .surface = surfaces.dirt},
             grid);
  grade_yard(yard, 5, land, surfaces.dirt, grid);
  for (float& height : grid.heights) {
    height = static_cast<float>(std::round(height / kHeightStep) * kHeightStep);
  }

  level.routes = {road, jump};
  level.spawns = valley_spawns(road);
  level.parked = valley_parked(yard);
  return level;
}

}  // namespace switchback
