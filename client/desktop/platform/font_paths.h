// Finds the installed fonts that the client uses.
#pragma once

#include <optional>
#include <string>

namespace switchback::desktop {

// The path of an Inter font, such as "SemiBold", if it is installed.
std::optional<std::string> find_font(const std::string& weight);
// That of WenQuanYi Micro Hei, likewise.
std::optional<std::string> find_chinese_font();

}  // namespace switchback::desktop
