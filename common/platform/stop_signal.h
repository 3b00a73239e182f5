// Lets a main loop end in good order on SIGTERM, SIGINT or SIGHUP.
#pragma once

#include <vector>

namespace switchback {

// From now on those three only set a flag, and cut short a sleep or a poll. Under `nohup`, SIGHUP
// stays ignored. SIGPIPE and SIGXFSZ are ignored, so that a closed pipe or a file at its limit is
// an error like any other.
void catch_stop_signals();

// Whether one of those signals has come. Safe on any thread.
bool stop_requested();

// While it lives, signals that would end the program wait, if they come to this thread.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  static bool any_pending();

 private:
  std::vector<int> blocked_;  // by this one, and not before it
};

}  // namespace switchback
