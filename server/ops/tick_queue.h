// Lets other threads have work done on the tick thread, between two ticks.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <stdexcept>

namespace switchback {

// The work was not done, and never will be.
struct TickUnavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class TickQueue {
 public:
  explicit TickQueue(std::chrono::milliseconds timeout = std::chrono::seconds(5))
      : timeout_(timeout) {}

  // Returns once the work is done, or throws what it threw. Throws TickUnavailable if it has not
  // begun in time.
  void submit(const std::function<void()>& work);
  // The same, for work that returns a value.
  auto fetch(const auto& work) {
    decltype(work()) result;
    submit([&] { result = work(); });
    return result;
  }

  // For the tick thread. With nothing to do, it takes no lock.
  void run_all();
  // Turns away what waits, and all that comes later.
  void close();

 private:
  struct Job {
    const std::function<void()>& work;
    bool done = false;
    std::exception_ptr failure;
  };

  std::chrono::milliseconds timeout_;
  std::atomic<bool> has_work_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job*> waiting_;
  bool closed_ = false;
};

}  // namespace switchback
