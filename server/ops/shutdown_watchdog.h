// Ends the process soon after a stop signal, if all that holds it up is work that can be dropped,
// such as the loading of a level.
#pragma once

#include <mutex>
#include <optional>
#include <thread>

namespace switchback {

class ShutdownWatchdog {
 public:
  // It begins armed, with the status 0. Disarm it while there are players to tell or files to
  // close.
  void disarm() { set_exit_status(std::nullopt); }
  void arm(int exit_status) { set_exit_status(exit_status); }

 private:
  void set_exit_status(std::optional<int> exit_status);
  void watch(const std::stop_token& destroyed);

  std::mutex mutex_;
  std::optional<int> exit_status_ = 0;
  std::jthread thread_{[this](const std::stop_token& destroyed) { watch(destroyed); }};
};

}  // namespace switchback
