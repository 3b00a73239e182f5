// Triangle meshes for drawing, and what their faces are made of.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "common/core/box.h"
#include "common/core/texture.h"

namespace switchback {}  // namespace switchback

namespace switchback {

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
  std::uint8_t tinted = 0;  // takes the color of the instance, as a car's paint does
  std::uint8_t gloss = 0;
  std::uint8_t glow = 0;
  std::uint8_t brake_glow = 0;  // its red glows while the instance's brake lights are on

  bool operator==(const Material&) const = default;
};

struct Vertex {
  std::array<float, 3> position{};
  std::array<float, 3> normal{};
  Material material;
};

struct RenderTexture : Texture {
  std::vector<std::uint8_t> paint;  // for each texel, how far `tinted` holds; or empty, for none
};
using SharedTexture = std::shared_ptr<const RenderTexture>;

// Vertices in a row that show one texture, or none.
struct TextureRun {
  std::size_t count = 0;
  SharedTexture texture;
};

struct RenderMesh {
  std::vector<Vertex> vertices;  // three to a triangle, counterclockwise from outside
  Box bounds;
  // Both are empty, or both cover every vertex. The third number is 1 where there is a texture.
  std::vector<std::array<float, 3>> uvs;
  std::vector<TextureRun> runs;
};

using SharedMesh = std::shared_ptr<const RenderMesh>;

}  // namespace switchback
