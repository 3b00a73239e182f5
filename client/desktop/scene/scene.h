// One frame as plain data: all that the renderer is told. screens/scene_builder.h makes it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "client/desktop/scene/mesh.h"
#include "client/desktop/scene/view.h"
#include "common/core/rotation.h"
#include "common/level/level.h"

namespace switchback::desktop {

// A mesh at a place. Instances that share a mesh are drawn in one call.
struct MeshInstance {
  SharedMesh mesh;
  Pose pose;
  Vec3 scale{1, 1, 1};
  Color tint;
  bool brake_lights = false;
};

// A mesh that runs from 0 to 1 along x, laid between two points and scaled across by `section`.
MeshInstance stretched(SharedMesh mesh, const Vec3& from, const Vec3& to, Vec2 section, Color tint);
// For `stretched`: round, 1 across, and in the instance's tint.
const SharedMesh& unit_rod();
const SharedMesh& glowing_rod();

// The shader reads these numbers.
enum class SpriteShape : std::uint8_t { kCloud, kLump, kSpark };

// A particle, which faces the eye.
struct Sprite {
  Vec3 position;
  Vec3 streak;  // from its middle to its head; none for a round one
  double radius = 0;
  double floor = 0;  // the height toward which a cloud thins out
  double opacity = 1;
  double seed = 0;  // from 0 to 1, and the same all its life
  Color color;
  SpriteShape shape = SpriteShape::kCloud;
};

// A line across a tire's track.
struct SkidEdge {
  Vec3 middle;
  Vec3 to_left;  // half the track's width
  double opacity = 0;
};

struct Skid {
  SkidEdge from;
  SkidEdge to;
  Color color;
};

struct Scene {
  std::shared_ptr<const Level> level;  // null while there is only sky to show
  double time = 0;                     // simulated seconds, which place the level's movers
  View view;
  std::vector<MeshInstance> solids;
  std::vector<MeshInstance> ghosts;  // translucent, in their tint alone
  std::vector<MeshInstance> marks;   // in their tint alone, and over everything
  std::vector<Skid> skids;
  std::vector<Sprite> sprites;  // the farthest first

  // Adds a straight line to the marks. Its width is in meters.
  void add_line(const Vec3& from, const Vec3& to, double width, Color color);
};

}  // namespace switchback::desktop
