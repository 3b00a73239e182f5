// Triangle meshes for drawing, and what their faces are made of.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "common/core/box.h"

namespace switchback::desktop {

// sRGB.
struct Color {
  std::uint8_t red = 255;
  std::uint8_t green = 255;
  std::uint8_t blue = 255;

  bool operator==(const Color&) const = default;
};

// The shaders read this as two groups of four bytes, in which 255 means "fully".
struct Material {
  Color color;
  std::uint8_t decal = 0;   // lies on the terrain, and must stay above its coarser levels of detail
  std::uint8_t tinted = 0;  // takes the color of the piece, as a car's paint does
  std::uint8_t gloss = 0;
  std::uint8_t glow = 0;
  std::uint8_t brake_glow = 0;  // glows while the piece's brake lights are on

  bool operator==(const Material&) const = default;
};

struct Vertex {
  std::array<float, 3> position{};
  std::array<float, 3> normal{};
  Material material;
};

struct DrawnMesh {
  std::vector<Vertex> vertices;  // three to a triangle, counterclockwise from outside
  Box bounds;
};

using SharedMesh = std::shared_ptr<const DrawnMesh>;

}  // namespace switchback::desktop
