// Logging to standard error, through spdlog, whose headers stay out of ours.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "common/core/text.h"

namespace switchback::log {

enum class Level : std::uint8_t { kDebug, kInfo, kWarning, kError, kOff };

// Drops messages below `level`. The default is kInfo.
void set_level(Level level);
// Writes one line. The message is made printable, so it may hold users' text.
void write(Level level, std::string_view message);

// Takes lines of any level, on any thread, in place of standard error.
using Sink = std::function<void(Level level, std::string_view line)>;

// While one lives, this thread's lines go to the sink, or with null, to standard error.
class Redirect {
 public:
  explicit Redirect(const Sink* sink);
  Redirect(const Redirect&) = delete;
  Redirect& operator=(const Redirect&) = delete;
  ~Redirect();

  static const Sink* current();

 private:
  const Sink* outer_;
};

// `work` for a new thread, which then logs where this one does.
template <class Work>
auto with_same_sink(Work work) {
  return [sink = Redirect::current(), work = std::move(work)] {
    const Redirect redirect(sink);
    return work();
  };
}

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
