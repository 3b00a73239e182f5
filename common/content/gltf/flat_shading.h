// A scene as a level holds it: one-sided triangles, each in one of a few colors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "common/content/gltf/scene.h"

namespace switchback::gltf {

// Whether the part is double-sided and not closed.
bool needs_back_faces(const Part& part, const Material& material);
// Without room for them, it only turns the triangles to face up.
void add_back_faces(Part& part, bool has_room);
// To each part that needs them. There is room if all of them fit in `max_triangles`.
void add_back_faces(Scene& scene, std::size_t max_triangles);

struct Shade {
  std::size_t group = 0;
  Vec3 color;  // sRGB
};

struct Palette {
  std::vector<Shade> shades;
  std::vector<std::uint32_t> shade_of;  // each triangle, part by part
};

// A color of one group, and how much of it there is.
struct Swatch {
  std::size_t group = 0;
  Vec3 color;
  double weight = 0;
};

// Gathers the colors of parts, which need not be kept.
class PaletteBuilder {
 public:
  void add(const Part& part, const Material& material, std::size_t group);
  // A shade belongs to one group. There are at most `most` shades, or else one for each group.
  Palette finish(std::size_t most) &&;

 private:
  std::vector<Swatch> swatches_;
  std::unordered_map<std::uint64_t, std::uint32_t> known_;
  std::vector<std::uint32_t> swatch_of_;  // each triangle
};

// The same for a whole scene. `groups` has a number for each material.
Palette find_palette(const Scene& scene, std::span<const std::size_t> groups, std::size_t most);

}  // namespace switchback::gltf
