#include "server/ops/shutdown_watchdog.h"

#include <chrono>
#include <cstdlib>

#include "common/platform/log.h"
#include "common/platform/log_output.h"
#include "common/platform/stop_signal.h"

namespace switchback {
namespace {

constexpr std::chrono::milliseconds kWatchInterval{50};
// Of the 2 s that a stop may take, this leaves half a second to the log.
constexpr std::chrono::milliseconds kGraceTime{1300};

}  // namespace

ShutdownWatchdog::ShutdownWatchdog() : thread_([this] { watch(); }) {}

ShutdownWatchdog::~ShutdownWatchdog() {
  {
    const std::scoped_lock lock(mutex_);
    destroyed_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void ShutdownWatchdog::disarm() {
  const std::scoped_lock lock(mutex_);
  exit_status_.reset();
}

void ShutdownWatchdog::arm(int exit_status) {
  const std::scoped_lock lock(mutex_);
  exit_status_ = exit_status;
}

void ShutdownWatchdog::watch() {
  std::unique_lock lock(mutex_);
  const auto sleep = [&](std::chrono::milliseconds time) {
    return !wake_.wait_for(lock, time, [&] { return destroyed_; });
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
