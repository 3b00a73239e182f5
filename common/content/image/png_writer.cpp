#include "common/content/image/png_writer.h"

#include <png.h>

#include <cstddef>
#include <stdexcept>
#include "common/core/assert.h"

namespace switchback {
namespace {

std::string encode_png(int width, std::size_t pixel_count, png_uint_32 format, const void* pixels,
                       RowOrder order) {
  SB_ASSERT(width > 0 && pixel_count % static_cast<std::size_t>(width) == 0);
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width),
                  .height = static_cast<png_uint_32>(pixel_count / static_cast<std::size_t>(width)),
                  .format = format};
  // Trying every filter takes several times as long, which a large picture cannot afford.
  constexpr std::size_t kLarge = 4'000'000;
  if (pixel_count > kLarge) image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  const int stride =
      static_cast<int>(PNG_IMAGE_ROW_STRIDE(image)) * (order == RowOrder::kTopDown ? 1 : -1);
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels, stride, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot encode a picture: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

std::string encode_rgb_png(int width, std::span<const std::uint8_t> red_green_blue,
                           RowOrder order) {
  return encode_png(width, red_green_blue.size() / 3, PNG_FORMAT_RGB, red_green_blue.data(), order);
}

std::string encode_rgba_png(int width, std::span<const std::uint8_t> red_green_blue_alpha) {
  return encode_png(width, red_green_blue_alpha.size() / 4, PNG_FORMAT_RGBA,
                    red_green_blue_alpha.data(), RowOrder::kTopDown);
}

std::string encode_gray_png(int width, std::span<const std::uint16_t> grays, RowOrder order) {
  return encode_png(width, grays.size(), PNG_FORMAT_LINEAR_Y, grays.data(), order);
}

}  // namespace switchback
