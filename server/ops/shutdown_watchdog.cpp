#include "server/ops/shutdown_watchdog.h"

#include <chrono>
#include <condition_variable>
#include <cstdlib>

#include "common/platform/log.h"
#include "common/platform/log_output.h"
#include "common/platform/stop_signal.h"

namespace switchback {

constexpr std::chrono::milliseconds kWatchInterval{50};
// Of the 2 s that a stop may take, this leaves half a second to the log.
constexpr std::chrono::milliseconds kGraceTime{1300};

void ShutdownWatchdog::set_exit_status(std::optional<int> exit_status) {
  const std::scoped_lock lock(mutex_);
  exit_status_ = exit_status;
}

void ShutdownWatchdog::watch(const std::stop_token& destroyed) {
  std::condition_variable_any wake;
  std::unique_lock lock(mutex_);
  const auto sleep = [&](std::chrono::milliseconds time) {
    return !wake.wait_for(lock, destroyed, time, [&] { return destroyed.stop_requested(); });
  };
  while (!stop_requested()) {
    if (!sleep(kWatchInterval)) return;
  }
  if (!sleep(kGraceTime)) return;
  while (!exit_status_) {
    if (!sleep(kWatchInterval)) return;
  }
  log::info("leaving without waiting for what is still loading or closing");
  log::drain();
  std::_Exit(*exit_status_);
}

}  // namespace switchback
