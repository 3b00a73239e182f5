// Runs jobs in order on a thread of its own, so that whoever posts them does not wait for the disk.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace switchback {

// One thread posts. The queue's own starts with the first job, and a job must not throw.
class WorkQueue {
 public:
  explicit WorkQueue(std::size_t capacity) : capacity_(capacity) {}
  WorkQueue(const WorkQueue&) = delete;
  WorkQueue& operator=(const WorkQueue&) = delete;
  // Finishes every job.
  ~WorkQueue();

  bool is_full() const;
  // Waits while it is full.
  void post(std::function<void()> job);
  void wait_until_empty();

 private:
  void work();

  std::size_t capacity_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;  // the first stays while it runs
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace switchback
