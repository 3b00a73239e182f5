// Reads PNG pictures of every bit depth and color type, with the stored values left as they are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/core/vec.h"

namespace switchback {

inline constexpr int kLargestPacked = 0xffffff;

// Row 0 is the top. Colors and opacity run from 0 to 1.
class Picture {
 public:
  // `samples` are 16 bits each, high byte first: gray or red, green and blue, then any alpha.
  Picture(int width, int height, int channels, std::vector<std::uint8_t> samples);

  int width() const { return width_; }
  int height() const { return height_; }
  bool has_color() const { return channels_ >= 3; }
  Vec3 color(int column, int row) const;
  double brightness(int column, int row) const;
  // The high bytes of red, green and blue as one number.
  int packed(int column, int row) const;
  double opacity(int column, int row) const;
  Picture only_row(int row) const;

 private:
  double sample(int column, int row, int channel) const;

  int width_;
  int height_;
  int channels_;
  std::vector<std::uint8_t> samples_;
};

// Throws InputError. A picture with more pixels than a terrain may have samples is refused from
// its header.
Picture read_png(const std::string& path);

class PngReader;

// Reads a picture a row at a time, so that it may be of any size unless it is interlaced. All of it
// throws InputError.
class PngRows {
 public:
  // Reads only the header.
  explicit PngRows(std::string path);
  ~PngRows();

  int width() const;
  int height() const;
  bool has_16_bits() const;
  bool has_color() const;
  // Going back up reads the file again from its start.
  Picture row(int number);

 private:
  void start();

  std::string path_;
  std::unique_ptr<PngReader> reader_;
  std::optional<Picture> whole_;
  int next_row_ = 0;
};

}  // namespace switchback
