#include "server/tools/import/job/progress.h"

#include <fmt/core.h>

#include <utility>

#include "common/platform/log.h"
#include "common/platform/process.h"

namespace switchback::importer {

Progress::Progress() : is_terminal_(stderr_is_terminal()) {}

void Progress::start(std::string stage) {
  log_line(stage);
  stage_ = std::move(stage);
  last_shown_ = Clock::now();
}

void Progress::set_fraction(double share) {
  const Clock::time_point now = Clock::now();
  if (now - last_shown_ < std::chrono::milliseconds(is_terminal_ ? 100 : 3000)) return;
  last_shown_ = now;
  if (is_terminal_) {
    write_to_stderr(fmt::format("\r{:3.0f}%", 100 * share));
    is_shown_ = true;
  } else {
    log::info("{}: {:.0f}%", stage_, 100 * share);
  }
}

void Progress::log_line(std::string_view message) {
  erase();
  log::write(log::Level::kInfo, message);
}

void Progress::erase() {
  if (std::exchange(is_shown_, false)) write_to_stderr("\r    \r");
}

}  // namespace switchback::importer
