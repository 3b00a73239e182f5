// The pictures that textures show. Only for local files: the decoders are not safe for bytes from
// the network.
#pragma once

#include <cstddef>

#include "common/core/bytes.h"

namespace switchback::gltf {

struct Image {
  std::size_t width = 0;
  std::size_t height = 0;
  Bytes texels;  // sRGB red, green and blue, then opacity, from the top row down

  std::size_t area() const { return width * height; }
};

// From PNG, JPEG or WebP, halved until it fits a texture and `max_texels`. Throws InputError with
// the reason.
Image decode_image(ByteView bytes, std::size_t max_texels);

// Half as wide and half as high, but no less than one texel.
Image half_resolution(const Image& image);

}  // namespace switchback::gltf
