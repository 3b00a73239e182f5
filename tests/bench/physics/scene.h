// The ground, the cars' places and their driving, which every engine in the benchmark shares.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/core/rotation.h"
#include "common/level/level.h"

namespace switchback::bench {

inline constexpr int kTickRate = 60;

// kMixed is kDriving with many kinds of vehicle and their gear, which only Switchback has.
enum class SceneKind : std::uint8_t { kDriving, kOverturned, kPileUp, kMesh, kMixed };

struct Scene {
  SceneKind kind = SceneKind::kDriving;
  HeightGrid terrain;        // which kMesh gives to engines as triangles
  std::vector<Vec2> places;  // a car at each
  std::vector<double> headings;
  double speed = 0;  // at which cars start, and which their drivers hold
  int warm_up_ticks = 0;
  int timed_ticks = 0;
  int threads = 1;  // for Switchback alone
};

Scene make_scene(SceneKind kind, std::size_t cars);
Mesh mesh_of(const HeightGrid& grid);

// A car's pose with its center of mass `height` above the ground, on its wheels or its roof as the
// scene has it.
Pose start_pose(const Scene& scene, std::size_t car, double height);

struct Controls {
  double throttle = 0;     // 0 to 1
  double steer_angle = 0;  // radians at the front axle, positive to the left
};

Controls drive(const Scene& scene, std::size_t car, double time, double speed);

}  // namespace switchback::bench
