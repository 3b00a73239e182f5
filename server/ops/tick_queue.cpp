#include "server/ops/tick_queue.h"

namespace switchback {

void TickQueue::submit(const std::function<void()>& work) {
  Job job{work};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&job);
  has_work_ = true;
  changed_.wait_for(lock, timeout_, [&] { return job.done || closed_; });
  if (std::erase(waiting_, &job) > 0) {
    throw TickUnavailable(closed_ ? "the server is stopping"
                                  : "the server is starting or has stalled");
  }
  changed_.wait(lock, [&] { return job.done; });
  if (job.failure) std::rethrow_exception(job.failure);
}

void TickQueue::run_all() {
  if (!has_work_.exchange(false)) return;
  std::unique_lock lock(mutex_);
  // Only as many as are here now, so that a busy caller cannot hold up the tick.
  for (std::size_t left = waiting_.size(); left > 0 && !waiting_.empty() && !closed_; --left) {
    Job& job = *waiting_.front();
    waiting_.pop_front();
    lock.unlock();
    try {
      job.work();
    } catch (...) {
      job.failure = std::current_exception();
    }
    lock.lock();
    job.done = true;
    changed_.notify_all();
  }
}

void TickQueue::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

}  // namespace switchback
