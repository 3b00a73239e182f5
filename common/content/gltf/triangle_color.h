// The colors of a scene's triangles.
#pragma once

#include <cmath>
#include <cstdint>
#include "common/content/gltf/scene.h"

namespace switchback::gltf {

// Over the triangle, with its texture.
Rgba mean_color(const MeshPart& part, const TriangleIndices& corners, const Material& material);

// Drops the triangles that are too transparent to see, as all that are left will be opaque.
void remove_transparent_triangles(Scene& scene);
void remove_transparent_triangles(MeshPart& part, const Material& material);

inline std::uint8_t to_byte(double share) {
  return static_cast<std::uint8_t>(std::lround(share * 255));
}

// Between linear light and sRGB, each from 0 to 1.
double to_srgb(double linear);
double to_linear(double srgb);

}  // namespace switchback::gltf
