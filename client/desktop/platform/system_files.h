// Where the operating system keeps what the client uses. Nothing else in it is specific to Linux.
#pragma once

#include <optional>
#include <string>

namespace switchback::desktop {

// The path of an Inter font, such as "SemiBold", if it is installed.
std::optional<std::string> find_font(const std::string& weight);

}  // namespace switchback::desktop
