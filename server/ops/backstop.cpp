#include "server/ops/backstop.h"

#include <chrono>
#include <cstdlib>

#include "common/core/log.h"
#include "common/core/log_output.h"
#include "common/core/stop_signal.h"

namespace switchback {
namespace {

constexpr std::chrono::milliseconds kWatchInterval{50};
// Of the 2 s that a stop may take, this leaves half a second to the log.
constexpr std::chrono::milliseconds kGrace{1300};

}  // namespace

Backstop::Backstop() : thread_([this] { watch(); }) {}

Backstop::~Backstop() {
  {
    const std::scoped_lock lock(mutex_);
    is_dismissed_ = true;
  }
  dismissed_.notify_one();
  thread_.join();
}

void Backstop::disarm() {
  const std::scoped_lock lock(mutex_);
  exit_status_.reset();
}

void Backstop::arm(int exit_status) {
  const std::scoped_lock lock(mutex_);
  exit_status_ = exit_status;
}

void Backstop::watch() {
  std::unique_lock lock(mutex_);
  const auto rest = [&](std::chrono::milliseconds time) {
    return !dismissed_.wait_for(lock, time, [&] { return is_dismissed_; });
  };
  while (!stop_requested()) {
    if (!rest(kWatchInterval)) return;
  }
  if (!rest(kGrace)) return;
  while (!exit_status_) {
    if (!rest(kWatchInterval)) return;
  }
  log::info("leaving without waiting for what is still loading or closing");
  log::drain();
  std::_Exit(*exit_status_);
}

}  // namespace switchback
