#include "common/content/gltf/texture_image.h"

#include <fmt/core.h>
#include <png.h>
#include <stb_image.h>
#include <webp/decode.h>

#include <algorithm>
#include <climits>
#include <memory>
#include <utility>

#include "common/content/image/png_reader.h"
#include "common/core/error.h"
#include "common/core/texture.h"

namespace switchback::gltf {
namespace {

constexpr int kMaxSide = 8192;

bool is_too_large(std::size_t width, std::size_t height) {
  return std::max(width, height) > kMaxTextureSide;
}

// Takes a picture's rows, an even number at a time, and halves them if the picture is too large.
// So a large one is never copied whole.
struct RowDownsampler {
  std::size_t width = 0;
  std::size_t height = 0;
  Image image;

  void add(const std::uint8_t* texels, std::size_t count) {
    for (std::size_t row = 0; row < count; row += 2) {
      Image pair{width, std::min<std::size_t>(count - row, 2)};
      pair.texels.assign(texels + 4 * width * row, texels + 4 * width * (row + pair.height));
      if (is_too_large(width, height)) pair = half_resolution(pair);
      image.width = pair.width;
      image.height += pair.height;
      append(image.texels, pair.texels);
    }
  }
};

// stb would inflate all of the data at once, however much more it is than the picture needs.
void add_png_rows(ByteView bytes, RowDownsampler& rows) {
  const auto read = [&](std::span<std::uint8_t> into) {
    if (into.size() > bytes.size()) return false;
    std::ranges::copy(bytes.first(into.size()), into.begin());
    bytes = bytes.subspan(into.size());
    return true;
  };
  PngDecoder decoder(read, PngDecoder::Format::kRgba8);
  const PngDecoder::Header header = decoder.read_header();
  if (std::cmp_not_equal(header.width, rows.width)) throw InputError("is damaged");
  const int batch = header.is_interlaced ? header.height : 2;
  for (int first = 0; first < header.height; first += batch) {
    const int count = std::min(batch, header.height - first);
    rows.add(decoder.read_rows(count).data(), static_cast<std::size_t>(count));
  }
}

Image decode_rows(ByteView bytes) {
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
  RowDownsampler rows{static_cast<std::size_t>(width), static_cast<std::size_t>(height)};
  if (png_sig_cmp(bytes.data(), 0, bytes.size()) == 0) {
    add_png_rows(bytes, rows);
    return std::move(rows.image);
  }
  const std::unique_ptr<std::uint8_t, void (*)(void*)> texels(
      is_webp ? WebPDecodeRGBA(bytes.data(), bytes.size(), &width, &height)
              : stbi_load_from_memory(bytes.data(), size, &width, &height, &channels, 4),
      is_webp ? WebPFree : stbi_image_free);
  if (!texels) throw InputError("is damaged");
  rows.add(texels.get(), rows.height);
  return std::move(rows.image);
}

}  // namespace

Image decode_image(ByteView bytes, std::size_t max_texels) {
  Image image = decode_rows(bytes);
  while (is_too_large(image.width, image.height) || image.area() > max_texels)
    image = half_resolution(image);
  return image;
}

Image half_resolution(const Image& image) {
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
