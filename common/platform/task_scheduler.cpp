#include "common/platform/task_scheduler.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#ifdef SWITCHBACK_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace switchback {
namespace {

// ThreadSanitizer cannot see how a oneTBB that was built without it orders its threads. These tell
// it that all before a release comes before all after an acquire of the same token.
#ifdef SWITCHBACK_TSAN
void tsan_release(char& token) { __tsan_release(&token); }
void tsan_acquire(char& token) { __tsan_acquire(&token); }
#else
void tsan_release(char& /*token*/) {}
void tsan_acquire(char& /*token*/) {}
#endif

class ThreadPool {
 public:
  explicit ThreadPool(int threads) : arena_(threads), tokens_(static_cast<std::size_t>(threads)) {}

  void run(std::size_t count, Task task, const void* context) {
    using Range = tbb::blocked_range<std::size_t>;
    const auto run_range = [&](const Range& range) {
      const int thread = tbb::this_task_arena::current_thread_index();
      char& token = tokens_[static_cast<std::size_t>(thread)];
      tsan_acquire(token);
      task(context, range.begin(), range.end(), thread);
      tsan_release(token);
    };
    std::ranges::for_each(tokens_, tsan_release);
    arena_.execute([&] { tbb::parallel_for(Range(0, count), run_range, partitioner_); });
    std::ranges::for_each(tokens_, tsan_acquire);
  }

 private:
  tbb::task_arena arena_;
  // Gives a thread the indices that it had in the last loop, which are still in its cache.
  tbb::affinity_partitioner partitioner_;
  std::vector<char> tokens_;  // one for each thread number, which threads may hold in turn
};

}  // namespace

int allowed_cores() { return tbb::info::default_concurrency(); }

TaskScheduler::TaskScheduler(int threads, TaskCallback callback)
    : threads_(std::max(threads, 1)), callback_(std::move(callback)) {
  if (callback_ || threads_ == 1) return;
  callback_ = std::bind_front(&ThreadPool::run, std::make_shared<ThreadPool>(threads));
}

}  // namespace switchback
