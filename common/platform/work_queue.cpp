#include "common/platform/work_queue.h"

#include <utility>

#include "common/platform/log.h"

namespace switchback {

WorkQueue::~WorkQueue() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

bool WorkQueue::is_full() const {
  const std::lock_guard lock(mutex_);
  return jobs_.size() >= capacity_;
}

void WorkQueue::post(std::function<void()> job) {
  if (!thread_.joinable()) thread_ = std::thread(log::with_same_sink([this] { work(); }));
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.size() < capacity_; });
  jobs_.push_back(std::move(job));
  changed_.notify_all();
}

void WorkQueue::wait_until_empty() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.empty(); });
}

void WorkQueue::work() {
  for (std::unique_lock lock(mutex_);;) {
    changed_.wait(lock, [&] { return closing_ || !jobs_.empty(); });
    if (jobs_.empty()) return;
    const std::function<void()>& job = jobs_.front();
    lock.unlock();
    job();
    lock.lock();
    jobs_.pop_front();
    changed_.notify_all();
  }
}

}  // namespace switchback
