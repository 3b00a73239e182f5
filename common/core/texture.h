// A picture on triangles, as plain data, so that whoever draws it needs no decoder.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <algorithm>
#include <cmath>
#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

inline constexpr int kMaxTextureSide = 1024;
inline constexpr std::size_t kMaxTextureArea = std::size_t{kMaxTextureSide} * kMaxTextureSide;
inline constexpr double kMaxTextureSpan = 1e6;  // repeats

enum class TextureWrap : std::uint8_t { kRepeat, kMirror, kClamp };
constexpr auto enum_names(TextureWrap /*tag*/) {
  return std::to_array<std::string_view>({"repeat", "mirror", "clamp"});
}

// The index of the texel at a place, along a side of `size` texels.
inline std::size_t texel_index(double place, std::size_t size, TextureWrap wrap) {
  if (wrap == TextureWrap::kRepeat) place -= std::floor(place);
  if (wrap == TextureWrap::kMirror) place = std::abs(std::remainder(place, 2));
  const auto side = static_cast<double>(size);
  return static_cast<std::size_t>(std::clamp(place * side, 0.0, side - 1));
}

struct Texture {
  int width = 1;
  int height = 1;
  std::vector<std::uint8_t> texels;  // sRGB red, green and blue, from the top row down
  std::array<TextureWrap, 2> wrap{};
  bool smooth = true;                 // false shows texels as squares
  std::vector<std::uint8_t> opacity;  // of each texel, which is cut out under 128; or empty

  std::size_t area() const {
    return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }
  std::size_t texel_at(Vec2 uv) const {
    const auto columns = static_cast<std::size_t>(width);
    return texel_index(uv.y, static_cast<std::size_t>(height), wrap[1]) * columns +
           texel_index(uv.x, columns, wrap[0]);
  }
  bool is_filled() const {
    return texels.size() == 3 * area() && (opacity.empty() || opacity.size() == area());
  }

  void serialize(auto& ar) {
    ar(field("width", width, within(1, kMaxTextureSide)),
       field("height", height, within(1, kMaxTextureSide)),
       field("texels", texels, any().at_most(3 * kMaxTextureArea)), field("wrap", wrap),
       field("smooth", smooth), field("opacity", opacity, any().at_most(kMaxTextureArea)));
  }
};

}  // namespace switchback
