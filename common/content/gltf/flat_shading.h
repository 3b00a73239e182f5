// A scene as a level holds it: one-sided triangles, each in one of a few colors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "common/content/gltf/scene.h"

namespace switchback::gltf {

// Gives a back face to each triangle of a double-sided part, unless the part is closed. If that
// would pass `max_triangles`, it only turns those triangles to face up.
void add_back_faces(Scene& scene, std::size_t max_triangles);

struct Shade {
  std::size_t group = 0;
  Vec3 color;  // sRGB
};

struct Palette {
  std::vector<Shade> shades;
  std::vector<std::uint32_t> shade_of;  // each triangle, part by part
};

// `groups` has a number for each material, and a shade belongs to one group. There are at most
// `most` shades, or else one for each group.
Palette find_palette(const Scene& scene, std::span<const std::size_t> groups, std::size_t most);

}  // namespace switchback::gltf
