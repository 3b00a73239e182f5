// Tells from a picture's pixels whether its colors are shades, or the bytes of heights.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace switchback {

enum class ColorEncoding : std::uint8_t {
  kGray,
  kShades,      // colors in which no code shows
  kTerrainRgb,  // −10,000 m + 0.1 m × (65,536 R + 256 G + B)
  kTerrarium,   // 256 R + G + B / 256 − 32,768 m
  kBytes,       // of some number, but not surely those of either
  kUnclear,     // its reds would fit either, but no bytes show
};

// Fills `colors` with 65,536 R + 256 G + B for each pixel of a row, or 0 for one with no data.
using ReadColors = std::function<void(int row, std::span<int> colors)>;

// Asks for rows from the top down, until it has seen enough.
ColorEncoding detect_color_encoding(int columns, int rows, const ReadColors& read);

}  // namespace switchback
