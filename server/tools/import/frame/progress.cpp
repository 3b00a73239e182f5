#include "server/tools/import/frame/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "common/core/log.h"

namespace switchback::importer {

Progress::Progress() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::start(std::string stage) {
  say(stage);
  stage_ = std::move(stage);
  last_shown_ = Clock::now();
}

void Progress::reach(double share) {
  const Clock::time_point now = Clock::now();
  if (now - last_shown_ < std::chrono::milliseconds(is_terminal_ ? 100 : 3000)) return;
  last_shown_ = now;
  if (is_terminal_) {
    std::fputs(fmt::format("\r{:3.0f}%", 100 * share).c_str(), stderr);
    is_shown_ = true;
  } else {
    log::info("{}: {:.0f}%", stage_, 100 * share);
  }
}

void Progress::say(std::string_view message) {
  erase();
  log::write(log::Level::kInfo, message);
}

void Progress::erase() {
  if (std::exchange(is_shown_, false)) std::fputs("\r    \r", stderr);
}

}  // namespace switchback::importer
