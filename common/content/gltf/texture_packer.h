// Gathers the textures of materials, and halves them to fit a budget.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "common/content/gltf/scene.h"

namespace switchback::gltf {

class TexturePacker {
 public:
  TexturePacker(std::size_t max_count, std::size_t max_texels)
      : max_count_(max_count), max_texels_(max_texels) {}

  // The index of its texture. Nothing if it has none, or there are too many. It reads the whole
  // picture, so ask once for each material.
  std::optional<std::uint8_t> add(const Material& material);
  std::vector<Texture> finish() const;

 private:
  struct Entry {
    std::size_t hash = 0;  // of the picture as it came
    Material sampling;     // without the picture
    Image image;
  };

  std::size_t max_count_;
  std::size_t max_texels_;  // in all
  std::size_t texels_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace switchback::gltf
