// Logging to standard error, through spdlog, whose headers stay out of ours.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string_view>
#include <utility>

#include "common/core/text.h"

namespace switchback::log {

enum class Level : std::uint8_t { kDebug, kInfo, kWarning, kError, kOff };

// Drops messages below `level`. The default is kInfo.
void set_level(Level level);
// Writes one line. The message is made printable, so it may hold users' text.
void write(Level level, std::string_view message);

template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::kInfo, fmt::format(format, std::forward<Args>(args)...));
}
template <class... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::kWarning, fmt::format(format, std::forward<Args>(args)...));
}
template <class... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::kError, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace switchback::log
