// What effects put in a scene: particles that face the eye, and marks that lie on the ground.
#pragma once

#include <cstdint>

#include "client/desktop/scene/mesh.h"

namespace switchback::desktop {

// The shader reads these numbers.
enum class SpriteShape : std::uint8_t { kCloud, kLump, kSpark };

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

}  // namespace switchback::desktop
