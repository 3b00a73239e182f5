// Ends the process soon after a stop signal, if all that holds it up is work that can be dropped,
// such as the loading of a level.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace switchback {

class Backstop {
 public:
  // It begins armed, with the status 0.
  Backstop();
  Backstop(const Backstop&) = delete;
  Backstop& operator=(const Backstop&) = delete;
  ~Backstop();

  // For as long as there are players to tell or files to close.
  void disarm();
  void arm(int exit_status);

 private:
  void watch();

  std::mutex mutex_;
  std::condition_variable dismissed_;
  std::optional<int> exit_status_ = 0;
  bool is_dismissed_ = false;
  std::thread thread_;
};

}  // namespace switchback
