// The files of render/shaders, which the build puts inside the program.
#pragma once

#include <string_view>

namespace switchback::desktop {

// By the file's name without its extension. Empty if there is no such file.
std::string_view shader_source(std::string_view name);

}  // namespace switchback::desktop
