// What the physics view draws, as arrows, lines and dots in the world.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/core/rotation.h"

namespace switchback::desktop::physics {

// Each has a color, and a switch in the legend.
enum class Layer : std::uint8_t {
  kSuspension,
  kSide,
  kDrive,
  kBuoyancy,
  kThrust,
  kContacts,
  kCircles,
  kShapes,
  kPaths,
  kProbes,
  kTurningCircles,
  kPosts,
  kSight,
};
inline constexpr std::size_t kLayerCount = static_cast<std::size_t>(Layer::kSight) + 1;

enum class Emphasis : std::uint8_t { kFaint, kPlain, kAlarm };

struct Figure {
  struct Segment {
    Layer layer;
    Vec3 from;
    Vec3 to;
    Emphasis emphasis = Emphasis::kPlain;
  };
  struct Dot {
    Layer layer;
    Vec3 at;
    Emphasis emphasis = Emphasis::kPlain;
    std::string label;
  };

  std::vector<Segment> lines;
  std::vector<Segment> arrows;
  std::vector<Dot> dots;

  void add_polyline(Layer layer, std::span<const Vec3> points,
                    Emphasis emphasis = Emphasis::kPlain);
  // `first` and `second` are its half axes.
  void add_ellipse(Layer layer, const Vec3& center, const Vec3& first, const Vec3& second,
                   Emphasis emphasis = Emphasis::kPlain);
  // Adds another, moved as a rigid body from one frame to the other.
  void add_moved(const Figure& other, const Frame& from, const Frame& to);
};

}  // namespace switchback::desktop::physics
