#include "tests/bench/physics/scene.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/core/random.h"

namespace switchback::bench {
namespace {

constexpr double kSpacing = 14;      // m between cars
constexpr double kRoughness = 0.05;  // m either way, at each sample
// Two crowds that face each other, with just room for each car to stand askew.
constexpr Vec2 kPileSpacing{5, 2.5};
constexpr double kPileSkew = 0.14;  // rad

HeightGrid rough_hills(int side, double cell) {
  HeightGrid grid{.columns = side, .rows = side, .cell = {cell, cell}};
  grid.heights.resize(grid.index(0, side));
  Random random(1);
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const Vec3 at = grid.vertex(column, row);
      const double hills =
          4 * std::sin(at.x / 50) * std::cos(at.y / 40) + 0.6 * std::sin((at.x + at.y) / 17);
      grid.heights[grid.index(column, row)] =
          static_cast<float>(hills + random.between(-kRoughness, kRoughness));
    }
  }
  return grid;
}

}  // namespace

Scene make_scene(SceneKind kind, std::size_t cars) {
  const bool piles = kind == SceneKind::kPileUp;
  const bool cruises = !piles && kind != SceneKind::kOverturned;
  const auto across = static_cast<std::size_t>(std::ceil(std::sqrt(cars)));
  const Vec2 spacing = piles ? kPileSpacing : Vec2{kSpacing, kSpacing};
  const Vec2 span = spacing * static_cast<double>(across - 1);
  const int side = static_cast<int>(span.x) + 201;
  Scene scene{.kind = kind,
              .terrain = kind == SceneKind::kMesh ? rough_hills(side / 2, 2)
                                                  : rough_hills(std::max(1025, side), 1),
              .speed = cruises ? 12.0 : 0.0,
              .warm_up_ticks = (piles ? 5 : 1) * kTickRate,
              .timed_ticks = (cruises ? 4 : 1) * kTickRate};
  Random random(2);
  for (std::size_t car = 0; car < cars; ++car) {
    const std::size_t row = car / across;
    const Vec2 place =
        Vec2{spacing.x * static_cast<double>(car % across), spacing.y * static_cast<double>(row)} -
        span * 0.5;
    const double inward = place.x < 0 ? 0 : std::numbers::pi;
    scene.places.push_back(place);
    scene.headings.push_back(piles ? inward + random.between(-kPileSkew, kPileSkew) : 0);
  }
  return scene;
}

Mesh mesh_of(const HeightGrid& grid) {
  Mesh mesh;
  const auto above = static_cast<std::uint32_t>(grid.columns);
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const auto own = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back(grid.vertex(column, row));
      if (row + 1 == grid.rows || column + 1 == grid.columns) continue;
      mesh.triangles.push_back({{own, own + 1, own + above + 1}});
      mesh.triangles.push_back({{own, own + above + 1, own + above}});
    }
  }
  return mesh;
}

Pose start_pose(const Scene& scene, std::size_t car, double height) {
  const Vec2 place = scene.places[car];
  const double heading = scene.headings[car];
  const auto slope = [&](double angle) {
    const Vec2 arm = Vec2{std::cos(angle), std::sin(angle)} * 1.5;
    return std::atan((scene.terrain.height_at(place + arm) - scene.terrain.height_at(place - arm)) /
                     3);
  };
  const double flip = scene.kind == SceneKind::kOverturned ? std::numbers::pi : 0;
  return {.position = {place.x, place.y, scene.terrain.height_at(place) + height},
          .orientation = from_roll_pitch_yaw(slope(heading + std::numbers::pi / 2) + flip,
                                             -slope(heading), heading)};
}

Controls drive(const Scene& scene, std::size_t car, double time, double speed) {
  if (scene.kind == SceneKind::kOverturned) return {};
  if (scene.kind == SceneKind::kPileUp) return {.throttle = 1};
  // A cosine swings the heading evenly about +x, so that cars keep to their lanes.
  const double frequency = 1.5 + Random(car).unit();  // rad/s
  return {.throttle = std::clamp(0.2 + 0.5 * (scene.speed - speed), 0.0, 1.0),
          .steer_angle = 0.06 * std::cos(frequency * time)};
}

}  // namespace switchback::bench
