// Encodes PNG pictures. Pixels go row by row from the top.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace switchback::importer {

std::string encode_rgb_png(int width, std::span<const std::uint8_t> red_green_blue);
std::string encode_gray_png(int width, std::span<const std::uint16_t> grays);

}  // namespace switchback::importer
