// Ends the process soon after a stop signal, if all that holds it up is work that can be dropped,
// such as the loading of a level.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace switchback {

class ShutdownWatchdog {
 public:
  // It begins armed, with the status 0.
  ShutdownWatchdog();
  ShutdownWatchdog(const ShutdownWatchdog&) = delete;
  ShutdownWatchdog& operator=(const ShutdownWatchdog&) = delete;
  ~ShutdownWatchdog();

  // Disarm it for as long as there are players to tell or files to close.
  void disarm();
  void arm(int exit_status);

 private:
  void watch();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::optional<int> exit_status_ = 0;
  bool destroyed_ = false;
  std::thread thread_;
};

}  // namespace switchback
