#include "tests/bench/physics/scene.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/core/random.h"

namespace switchback::bench {
namespace {

constexpr double kSpacing = 14;      // m between cars
constexpr double kRoughness = 0.05;  // m either way, at each sample

HeightGrid rough_hills(int side) {
  HeightGrid grid{.columns = side, .rows = side, .cell = {1, 1}};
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
  const auto across = static_cast<std::size_t>(std::ceil(std::sqrt(cars)));
  const double span = kSpacing * static_cast<double>(across - 1);
  const bool driving = kind == SceneKind::kDriving;
  Scene scene{.kind = kind,
              .terrain = rough_hills(std::max(1025, static_cast<int>(span) + 201)),
              .speed = driving ? 12.0 : 0.0,
              .warm_up_ticks = kTickRate,
              .timed_ticks = (driving ? 4 : 1) * kTickRate};
  for (std::size_t car = 0; car < cars; ++car) {
    const std::size_t row = car / across;
    const Vec2 cell{static_cast<double>(car % across), static_cast<double>(row)};
    scene.places.push_back(cell * kSpacing - Vec2{span, span} * 0.5);
  }
  return scene;
}

Pose start_pose(const Scene& scene, Vec2 place, double height) {
  const auto slope = [&](Vec2 along) {
    const double rise =
        scene.terrain.height_at(place + along * 1.5) - scene.terrain.height_at(place - along * 1.5);
    return std::atan(rise / 3);
  };
  const double flip = scene.kind == SceneKind::kOverturned ? std::numbers::pi : 0;
  return {.position = {place.x, place.y, scene.terrain.height_at(place) + height},
          .orientation = from_roll_pitch_yaw(slope({0, 1}) + flip, -slope({1, 0}), 0)};
}

Controls drive(const Scene& scene, std::size_t car, double time, double speed) {
  if (scene.kind == SceneKind::kOverturned) return {};
  // A cosine swings the heading evenly about +x, so that cars keep to their lanes.
  const double frequency = 1.5 + Random(car).unit();  // rad/s
  return {.throttle = std::clamp(0.2 + 0.5 * (scene.speed - speed), 0.0, 1.0),
          .steer_angle = 0.06 * std::cos(frequency * time)};
}

}  // namespace switchback::bench
