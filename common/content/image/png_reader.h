// The one decoder of PNG pictures, of every bit depth and color type. It applies no gamma.
#pragma once

#include <cstdint>
#include <fstream>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "common/core/bytes.h"
#include "common/core/vec.h"

struct png_struct_def;
struct png_info_def;

namespace switchback {

// Throws InputError as "`name` is a damaged PNG picture: reason".
class PngDecoder {
 public:
  // The first has the file's own channels, with a palette as colors, and the high byte first.
  enum class Format : std::uint8_t { k16Bit, kRgba8 };
  struct Header {
    int width = 0;
    int height = 0;
    bool has_16_bits = false;
    bool has_color = false;
    bool is_interlaced = false;

    bool operator==(const Header&) const = default;
  };
  // Fills a buffer with the file's next bytes, or returns false.
  using Read = std::function<bool(std::span<std::uint8_t>)>;

  PngDecoder(Read read, Format format, std::string name = "");
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder();

  Header read_header();
  // The next rows from the top, which for an interlaced picture must be all of them.
  Bytes read_rows(int count);

 private:
  template <class Calls>
  void guarded(const Calls& calls);

  Read read_;
  Format format_;
  std::string name_;
  std::string error_;
  png_struct_def* png_;
  png_info_def* info_;
  int passes_ = 0;  // until the first row is read
};

inline constexpr int kMaxPackedHeight = 0xffffff;

// Row 0 is the top. Colors and opacity run from 0 to 1.
class Picture {
 public:
  // `samples` are in PngDecoder's 16-bit format.
  Picture(int width, int height, Bytes samples);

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
  Bytes samples_;
};

// Everything here throws InputError.
class PngFile {
 public:
  // Reads only the header.
  explicit PngFile(std::string path);

  const PngDecoder::Header& header() const { return header_; }
  // A picture with more pixels than a terrain may have samples is refused from its header.
  Picture read_all();
  // Has no such limit, unless the picture is interlaced. Going back up reads the file again.
  Picture read_row(int row);

 private:
  PngDecoder::Header rewind();
  void seek_row(int row);
  [[noreturn]] void refuse(std::string_view reason) const;

  std::string path_;
  std::ifstream stream_;
  std::optional<PngDecoder> decoder_;
  int next_row_ = 0;
  PngDecoder::Header header_;
  std::optional<Picture> interlaced_;
};

}  // namespace switchback
