#include "common/content/gltf/texture_packer.h"

#include <algorithm>
#include <functional>
#include <string_view>

namespace switchback::gltf {

std::optional<std::uint8_t> TexturePacker::add(const Material& material) {
  if (!material.image) return std::nullopt;
  const Image& image = *material.image;
  const std::size_t hash =
      image.width + std::hash<std::string_view>()(
                        {reinterpret_cast<const char*>(image.texels.data()), image.texels.size()});
  const auto known = std::ranges::find_if(entries_, [&](const Entry& entry) {
    const Material& other = entry.sampling;
    return entry.hash == hash && other.wrap == material.wrap && other.smooth == material.smooth &&
           other.alpha_cutoff == material.alpha_cutoff;
  });
  const auto index = static_cast<std::size_t>(known - entries_.begin());
  if (index == max_count_) return std::nullopt;
  if (index == entries_.size()) {
    entries_.push_back({hash, material, image});
    entries_.back().sampling.image.reset();
    texels_ += image.area();
  }
  while (texels_ > max_texels_) {
    Image& largest = std::ranges::max_element(entries_, {}, [](const Entry& entry) {
                       return entry.image.area();
                     })->image;
    texels_ -= largest.area();
    largest = half_resolution(largest);
    texels_ += largest.area();
  }
  return static_cast<std::uint8_t>(index);
}

std::vector<Texture> TexturePacker::finish() const {
  std::vector<Texture> textures;
  for (const auto& [hash, sampling, image] : entries_) {
    Texture& texture = textures.emplace_back(Texture{.width = static_cast<int>(image.width),
                                                     .height = static_cast<int>(image.height),
                                                     .wrap = sampling.wrap,
                                                     .smooth = sampling.smooth});
    for (auto texel = image.texels.begin(); texel != image.texels.end(); texel += 4) {
      texture.texels.insert(texture.texels.end(), texel, texel + 3);
      texture.opacity.push_back(texel[3] < 255 * sampling.alpha_cutoff ? 0 : 255);
    }
    if (std::ranges::count(texture.opacity, 0) == 0) texture.opacity = std::vector<std::uint8_t>();
  }
  return textures;
}

}  // namespace switchback::gltf
