// Ends the process soon after a stop signal, if all that holds it up is work that can be dropped,
// such as the loading of a level.
#pragma once

#include <mutex>
#include <optional>
#include <thread>

namespace switchback {

class ShutdownWatchdog {
 public:
  // The status to end with, at first 0. Give nothing, which disarms it, while there are players to
  // tell or files to close.
  void set_exit_status(std::optional<int> exit_status);

 private:
  void watch(const std::stop_token& destroyed);

  std::mutex mutex_;
  std::optional<int> exit_status_ = 0;
  std::jthread thread_{[this](const std::stop_token& destroyed) { watch(destroyed); }};
};

}  // namespace switchback
