// The one encoder of PNG pictures.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace switchback {

enum class RowOrder : std::uint8_t { kTopDown, kBottomUp };

// Each takes whole rows of `width` pixels, and returns the bytes of a file.
std::string encode_rgb_png(int width, std::span<const std::uint8_t> red_green_blue,
                           RowOrder order = RowOrder::kTopDown);
std::string encode_rgba_png(int width, std::span<const std::uint8_t> red_green_blue_alpha);
std::string encode_gray_png(int width, std::span<const std::uint16_t> grays,
                            RowOrder order = RowOrder::kTopDown);

}  // namespace switchback
