#include "common/content/gltf/image.h"

#include <fmt/core.h>
#include <stb_image.h>
#include <webp/decode.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "common/core/error.h"
#include "common/vehicle/vehicle_look.h"

namespace switchback::gltf {
namespace {

constexpr int kMaxSide = 8192;

Image decode_whole(ByteView bytes) {
  int width = 0;
  int height = 0;
  int channels = 0;
  const int size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
  const bool is_webp = WebPGetInfo(bytes.data(), bytes.size(), &width, &height) != 0;
  if (!is_webp && stbi_info_from_memory(bytes.data(), size, &width, &height, &channels) == 0) {
    throw InputError("is not a PNG, JPEG or WebP picture");
  }
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxSide) {
    throw InputError(
        fmt::format("has {} by {} pixels, and the limit is {} on a side", width, height, kMaxSide));
  }
  const std::unique_ptr<std::uint8_t, void (*)(void*)> texels(
      is_webp ? WebPDecodeRGBA(bytes.data(), bytes.size(), &width, &height)
              : stbi_load_from_memory(bytes.data(), size, &width, &height, &channels, 4),
      is_webp ? WebPFree : stbi_image_free);
  if (!texels) throw InputError("is damaged");
  Image image{static_cast<std::size_t>(width), static_cast<std::size_t>(height)};
  image.texels.assign(texels.get(), texels.get() + 4 * image.area());
  return image;
}

}  // namespace

Image decode_image(ByteView bytes) {
  Image image = decode_whole(bytes);
  while (image.area() > kMaxLookTexels ||
         std::max(image.width, image.height) > kMaxLookTextureSide) {
    image = halved(image);
  }
  return image;
}

Image halved(const Image& image) {
  Image half{(image.width + 1) / 2, (image.height + 1) / 2};
  half.texels.resize(4 * half.area());
  auto next = half.texels.begin();
  for (std::size_t row = 0; row < image.height; row += 2) {
    const std::uint8_t* upper = &image.texels[4 * image.width * row];
    const std::uint8_t* lower = row + 1 < image.height ? upper + 4 * image.width : upper;
    for (std::size_t column = 0; column < image.width; column += 2) {
      const std::size_t beside = column + 1 < image.width ? 4 : 0;
      for (std::size_t at = 4 * column; at < 4 * column + 4; ++at) {
        *next++ = static_cast<std::uint8_t>(
            (upper[at] + upper[at + beside] + lower[at] + lower[at + beside] + 2) / 4);
      }
    }
  }
  return half;
}

}  // namespace switchback::gltf
