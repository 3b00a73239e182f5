#include "client/desktop/render/screenshot.h"

#include <epoxy/gl.h>
#include <stb_image_write.h>

#include <vector>

#include <new>
#include "common/core/log.h"
#include "common/core/output_file.h"

namespace switchback::desktop {

void save_screenshot(const std::string& path, Size size) {
  constexpr int kChannels = 3;
  const int stride = kChannels * size.width;
  std::vector<unsigned char> pixels(static_cast<std::size_t>(stride) *
                                    static_cast<std::size_t>(size.height));
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());

  std::string png;
  const auto append = [](void* text, void* bytes, int count) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes),
                                            static_cast<std::size_t>(count));
  };
  stbi_flip_vertically_on_write(1);
  if (stbi_write_png_to_func(append, &png, size.width, size.height, kChannels, pixels.data(),
                             stride) == 0) {
    throw std::bad_alloc();
  }
  write_file(path, png);
  log::info("saved a screenshot to {}", path);
}

}  // namespace switchback::desktop
