// Color quantization: a level gives each triangle of a model one of a few flat colors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "common/content/gltf/scene.h"

namespace switchback::gltf {

struct PaletteColor {
  std::size_t group = 0;
  Vec3 color;  // sRGB
};

struct Palette {
  std::vector<PaletteColor> colors;
  std::vector<std::uint32_t> color_index_of;  // each triangle, part by part
};

// A histogram bin: a color of one group, and how much of it there is.
struct ColorBin {
  std::size_t group = 0;
  Vec3 color;
  double weight = 0;
};

// Gathers the colors of parts, which need not be kept.
class PaletteBuilder {
 public:
  void add(const MeshPart& part, const Material& material, std::size_t group);
  // A color belongs to one group. There are at most `max_colors` colors, or else one for each
  // group.
  Palette finish(std::size_t max_colors) &&;

 private:
  std::vector<ColorBin> bins_;
  std::unordered_map<std::uint64_t, std::uint32_t> known_;
  std::vector<std::uint32_t> bin_of_;  // each triangle
};

}  // namespace switchback::gltf
