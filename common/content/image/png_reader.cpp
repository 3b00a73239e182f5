#include "common/content/image/png_reader.h"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <csetjmp>
#include <filesystem>
#include <system_error>
#include <utility>

#include "common/core/assert.h"
#include "common/core/error.h"
#include "common/core/text.h"
#include "common/level/height_grid.h"
#include "common/platform/input_file.h"

namespace switchback {

PngDecoder::PngDecoder(Read read, Format format, std::string name)
    : read_(std::move(read)),
      format_(format),
      name_(std::move(name)),
      png_(png_create_read_struct(
          PNG_LIBPNG_VER_STRING, &error_,
          [](png_structp png, const char* message) {
            *static_cast<std::string*>(png_get_error_ptr(png)) = message;
            png_longjmp(png, 1);
          },
          [](png_structp /*png*/, const char* /*warning*/) {})),
      info_(png_create_info_struct(png_)) {}

PngDecoder::~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

// libpng reports an error by a long jump, so `calls` must own nothing that needs destroying.
template <class Calls>
void PngDecoder::guarded(const Calls& calls) {
  if (setjmp(png_jmpbuf(png_)) == 0) return calls();
  throw InputError(
      printable(name_ + (name_.empty() ? "" : " ") + "is a damaged PNG picture: " + error_));
}

PngDecoder::Header PngDecoder::read_header() {
  if (info_ == nullptr) throw std::bad_alloc();
  png_set_read_fn(png_, &read_, [](png_structp png, png_bytep bytes, std::size_t count) {
    const Read& read = *static_cast<Read*>(png_get_io_ptr(png));
    if (!read({bytes, count})) png_error(png, "the file is cut short");
  });
  png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // callers have better messages
  png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  // A wrong texel is harmless, and a wrong height is not.
  if (format_ == Format::kRgba8) png_set_crc_action(png_, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
  guarded([&] { png_read_info(png_, info_); });
  return {static_cast<int>(png_get_image_width(png_, info_)),
          static_cast<int>(png_get_image_height(png_, info_)), png_get_bit_depth(png_, info_) == 16,
          (png_get_color_type(png_, info_) & PNG_COLOR_MASK_COLOR) != 0,
          png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE};
}

Bytes PngDecoder::read_rows(int count) {
  Bytes rows;
  guarded([&] {
    if (passes_ == 0) {
      if (format_ == Format::k16Bit) {
        png_set_expand_16(png_);
      } else {
        png_set_expand(png_);
        png_set_strip_16(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 255, PNG_FILLER_AFTER);
      }
      passes_ = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    }
    SB_ASSERT(passes_ == 1 || std::cmp_equal(count, png_get_image_height(png_, info_)));
    const std::size_t stride = png_get_rowbytes(png_, info_);
    rows.resize(stride * static_cast<std::size_t>(count));
    for (int pass = 0; pass < passes_; ++pass) {
      for (std::size_t at = 0; at < rows.size(); at += stride)
        png_read_row(png_, &rows[at], nullptr);
    }
  });
  return rows;
}

Picture::Picture(int width, int height, Bytes samples)
    : width_(width),
      height_(height),
      channels_(static_cast<int>(std::ssize(samples) / 2 / width / height)),
      samples_(std::move(samples)) {}

double Picture::sample(int column, int row, int channel) const {
  SB_ASSERT(column >= 0 && column < width_ && row >= 0 && row < height_);
  const int index = (row * width_ + column) * channels_ + channel;
  const std::size_t at = 2 * static_cast<std::size_t>(index);
  return (samples_[at] * 256 + samples_[at + 1]) / 65535.0;
}

Vec3 Picture::color(int column, int row) const {
  const double first = sample(column, row, 0);
  if (channels_ < 3) return {first, first, first};
  return {first, sample(column, row, 1), sample(column, row, 2)};
}

double Picture::brightness(int column, int row) const {
  // The weights of Rec. 709, arranged so that a gray comes out exactly as itself.
  const Vec3 rgb = color(column, row);
  return rgb.y + 0.2126 * (rgb.x - rgb.y) + 0.0722 * (rgb.z - rgb.y);
}

int Picture::packed(int column, int row) const {
  const Vec3 rgb = color(column, row);
  const auto byte = [](double part) { return static_cast<int>(std::lround(part * 65535)) >> 8; };
  return byte(rgb.x) << 16 | byte(rgb.y) << 8 | byte(rgb.z);
}

double Picture::opacity(int column, int row) const {
  return channels_ % 2 == 0 ? sample(column, row, channels_ - 1) : 1;
}

Picture Picture::only_row(int row) const {
  const std::ptrdiff_t size = std::ssize(samples_) / height_;
  const auto first = samples_.begin() + row * size;
  return {width_, 1, {first, first + size}};
}

PngFile::PngFile(std::string path) : path_(std::move(path)), header_(rewind()) {}

PngDecoder::Header PngFile::rewind() {
  std::error_code error;
  if (std::filesystem::is_other(path_, error)) refuse("is not a regular file");
  note_input(path_);
  stream_ = std::ifstream(std::filesystem::path(path_), std::ios::binary);
  if (!stream_) refuse("cannot be read: " + std::generic_category().message(errno));
  const auto read = [this](std::span<std::uint8_t> bytes) {
    return stream_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)).good();
  };
  std::array<std::uint8_t, 8> signature{};
  if (!read(signature) || !png_check_sig(signature.data(), 8)) refuse("is not a PNG picture");
  stream_.seekg(0);
  next_row_ = 0;
  return decoder_.emplace(read, PngDecoder::Format::k16Bit, path_).read_header();
}

void PngFile::seek_row(int row) {
  if (row < next_row_ && rewind() != header_) refuse("changed while it was read");
  for (; next_row_ < row; ++next_row_) decoder_->read_rows(1);
}

Picture PngFile::read_all() {
  const int width = header_.width;
  const int height = header_.height;
  if (std::max(width, height) > kMaxGridSide || std::cmp_greater(width * height, kMaxGridSamples)) {
    refuse(
        fmt::format("is {} by {} pixels, and the limit is {} on a side and {} in all; scale it "
                    "down{}",
                    width, height, kMaxGridSide, kMaxGridSamples,
                    header_.is_interlaced ? ", or import it saved without interlacing" : ""));
  }
  seek_row(0);
  next_row_ = height;
  return {width, height, decoder_->read_rows(height)};
}

Picture PngFile::read_row(int row) {
  SB_ASSERT(row >= 0 && row < header_.height);
  if (header_.is_interlaced) {
    if (!interlaced_) interlaced_ = read_all();
    return interlaced_->only_row(row);
  }
  seek_row(row);
  ++next_row_;
  return {header_.width, 1, decoder_->read_rows(1)};
}

void PngFile::refuse(std::string_view reason) const {
  throw InputError(printable(fmt::format("{} {}", path_, reason)));
}

}  // namespace switchback
