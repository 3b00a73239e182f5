// The colors of a scene's triangles.
#pragma once

#include "common/content/gltf/scene.h"

namespace switchback::gltf {

// Over the triangle, with its texture.
Rgba mean_color(const Part& part, const Corners& corners, const Material& material);

// Drops the triangles that are too transparent to see, as all that are left will be opaque.
void drop_transparent(Scene& scene);
void drop_transparent(Part& part, const Material& material);

// Both run from 0 to 1.
double to_srgb(double linear);
double to_linear(double srgb);

}  // namespace switchback::gltf
