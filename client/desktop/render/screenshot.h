// Saves what has been drawn.
#pragma once

#include <string>

#include "client/desktop/platform/size.h"

namespace switchback::desktop {

// Writes the bound framebuffer as a PNG file, or throws.
void save_screenshot(const std::string& path, Size size);

}  // namespace switchback::desktop
