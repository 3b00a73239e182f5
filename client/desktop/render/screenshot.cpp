#include "client/desktop/render/screenshot.h"

#include <epoxy/gl.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <vector>

#include "common/content/image/png_writer.h"
#include "common/platform/log.h"
#include "common/platform/output_file.h"

namespace switchback::desktop {
namespace {

using namespace std::string_view_literals;

// A text chunk, with its length and checksum, that tells a screenshot from any other image.
constexpr std::string_view kScreenshotMark = "\0\0\0\x13tEXtSoftware\0Switchback\x41\x8c\xec\x87"sv;
constexpr std::size_t kPngHeaderSize = 33;

bool is_screenshot(const std::string& path) {
  std::string start(kPngHeaderSize + kScreenshotMark.size(), '\0');
  if (std::filesystem::is_regular_file(path))
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.ends_with(kScreenshotMark);
}

}  // namespace

void save_screenshot(const std::string& path, Size size) {
  constexpr int kChannels = 3;
  const int stride = kChannels * size.width;
  std::vector<std::uint8_t> pixels(static_cast<std::size_t>(stride) *
                                   static_cast<std::size_t>(size.height));
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());

  std::string png = encode_rgb_png(size.width, pixels, RowOrder::kBottomUp);
  png.insert(kPngHeaderSize, kScreenshotMark);
  write_file(path, png, is_screenshot(path) ? EarlierFile::kReplace : EarlierFile::kKeep);
  log::info("saved a screenshot to {}", path);
}

}  // namespace switchback::desktop
