#include "client/desktop/render/screenshot.h"

#include <epoxy/gl.h>
#include <stb_image_write.h>

#include <fstream>
#include <system_error>
#include <vector>

#include "common/core/log.h"

namespace switchback::desktop {

void save_screenshot(const std::string& path, Size size) {
  constexpr int kChannels = 3;
  const int stride = kChannels * size.width;
  std::vector<unsigned char> pixels(static_cast<std::size_t>(stride) *
                                    static_cast<std::size_t>(size.height));
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());

  std::ofstream file(path, std::ios::binary);
  const auto append = [](void* stream, void* bytes, int count) {
    static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), count);
  };
  stbi_flip_vertically_on_write(1);
  const bool encoded = stbi_write_png_to_func(append, &file, size.width, size.height, kChannels,
                                              pixels.data(), stride) != 0;
  file.close();
  if (!encoded || !file) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  }
  log::info("saved a screenshot to {}", path);
}

}  // namespace switchback::desktop
