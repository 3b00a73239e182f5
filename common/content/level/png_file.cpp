#include "common/content/level/png_file.h"

#include <fmt/core.h>
#include <png.h>

#include <array>
#include <cerrno>
#include <csetjmp>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

#include "common/core/error.h"
#include "common/core/log.h"
#include "common/core/output_check.h"
#include "common/level/height_grid.h"

namespace switchback {

class PngReader {
 public:
  explicit PngReader(const std::string& path)
      : path_(path),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning)),
        info_(png_create_info_struct(png_)) {}
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  void read_header() {
    open();
    guarded([&] { png_read_info(png_, info_); });
    bit_depth_ = png_get_bit_depth(png_, info_);
  }

  int width() const { return static_cast<int>(png_get_image_width(png_, info_)); }
  int height() const { return static_cast<int>(png_get_image_height(png_, info_)); }
  int bit_depth() const { return bit_depth_; }
  bool has_color() const { return (png_get_color_type(png_, info_) & PNG_COLOR_MASK_COLOR) != 0; }
  bool is_interlaced() const { return png_get_interlace_type(png_, info_) != PNG_INTERLACE_NONE; }

  Picture read_whole() {
    check_size(width(), height());
    const std::size_t row_bytes = start_rows();
    std::vector<png_bytep> rows(static_cast<std::size_t>(height()));
    std::vector<std::uint8_t> samples(row_bytes * rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = &samples[row * row_bytes];
    guarded([&] { png_read_image(png_, rows.data()); });
    return {width(), height(), png_get_channels(png_, info_), std::move(samples)};
  }

  Picture read_row() {
    std::vector<std::uint8_t> samples(start_rows());
    guarded([&] { png_read_row(png_, samples.data(), nullptr); });
    return {width(), 1, png_get_channels(png_, info_), std::move(samples)};
  }

 private:
  [[noreturn]] void refuse(std::string_view reason) const {
    throw InputError(printable(fmt::format("{} {}", path_, reason)));
  }

  void open() {
    if (info_ == nullptr) throw std::bad_alloc();
    std::error_code error;
    if (std::filesystem::is_other(path_, error)) refuse("is not a regular file");
    note_input(path_);
    stream_.open(path_, std::ios::binary);
    if (!stream_) refuse("cannot be read: " + std::generic_category().message(errno));
    std::array<char, 8> signature{};
    stream_.read(signature.data(), signature.size());
    if (std::string_view(signature.data(), signature.size()) != "\x89PNG\r\n\x1a\n") {
      refuse("is not a PNG picture");
    }
    png_set_sig_bytes(png_, signature.size());
    png_set_read_fn(png_, this, on_read);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // ours has the better message
  }

  // Returns the size of a row in bytes.
  std::size_t start_rows() {
    if (!std::exchange(has_started_, true)) {
      guarded([&] {
        png_set_expand_16(png_);  // also turns a palette into colors
        png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);
      });
    }
    return png_get_rowbytes(png_, info_);
  }

  void check_size(int width, int height) const {
    if (std::max(width, height) <= kMaxGridSide &&
        std::cmp_less_equal(width * height, kMaxGridSamples)) {
      return;
    }
    refuse(
        fmt::format("is {} by {} pixels, and the limit is {} on a side and {} in all; scale it "
                    "down{}",
                    width, height, kMaxGridSide, kMaxGridSamples,
                    is_interlaced() ? ", or import it saved without interlacing" : ""));
  }

  // libpng reports an error by a long jump, so `calls` must own nothing that needs destroying.
  template <class Calls>
  void guarded(const Calls& calls) {
    // NOLINTNEXTLINE(cert-err52-cpp)
    if (setjmp(png_jmpbuf(png_)) != 0) refuse("is a damaged PNG picture: " + error_);
    calls();
  }

  static void on_error(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }
  static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}
  static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
    std::ifstream& stream = static_cast<PngReader*>(png_get_io_ptr(png))->stream_;
    if (!stream.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(count))) {
      png_error(png, "the file is cut short");
    }
  }

  std::string path_;
  std::string error_;
  std::ifstream stream_;
  png_structp png_;
  png_infop info_;
  int bit_depth_ = 0;
  bool has_started_ = false;
};

Picture::Picture(int width, int height, int channels, std::vector<std::uint8_t> samples)
    : width_(width), height_(height), channels_(channels), samples_(std::move(samples)) {}

double Picture::sample(int column, int row, int channel) const {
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
  return {width_, 1, channels_, {first, first + size}};
}

Picture read_png(const std::string& path) {
  PngReader reader(path);
  reader.read_header();
  return reader.read_whole();
}

PngRows::PngRows(std::string path) : path_(std::move(path)) { start(); }

void PngRows::start() {
  const Vec2 size_before = reader_ ? Vec2{1.0 * width(), 1.0 * height()} : Vec2{};
  reader_ = std::make_unique<PngReader>(path_);
  reader_->read_header();
  if (std::exchange(next_row_, 0) > 0 && size_before != Vec2{1.0 * width(), 1.0 * height()}) {
    throw InputError(printable(path_ + " changed while it was read"));
  }
}

PngRows::~PngRows() = default;

int PngRows::width() const { return reader_->width(); }
int PngRows::height() const { return reader_->height(); }
bool PngRows::has_16_bits() const { return reader_->bit_depth() == 16; }
bool PngRows::has_color() const { return reader_->has_color(); }

Picture PngRows::row(int number) {
  if (reader_->is_interlaced()) {
    if (!whole_) whole_ = reader_->read_whole();
    return whole_->only_row(number);
  }
  if (number < next_row_) start();
  while (next_row_++ < number) reader_->read_row();
  return reader_->read_row();
}

}  // namespace switchback
