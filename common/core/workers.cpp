#include "common/core/workers.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace switchback {

struct Workers::Arena {
  explicit Arena(int threads) : tasks(threads) {}

  tbb::task_arena tasks;
  // Gives a thread the indices that it had in the last loop, which are still in its cache.
  tbb::affinity_partitioner partitioner;
};

Workers::Workers(int threads)
    : threads_(std::max(threads, 1)),
      arena_(threads_ > 1 ? std::make_unique<Arena>(threads_) : nullptr) {}

Workers::~Workers() = default;

void Workers::share(std::size_t count, const void* work, Run run) const {
  using Range = tbb::blocked_range<std::size_t>;
  arena_->tasks.execute([&] {
    tbb::parallel_for(
        Range(0, count),
        [&](const Range& range) {
          run(work, range.begin(), range.end(), tbb::this_task_arena::current_thread_index());
        },
        arena_->partitioner);
  });
}

}  // namespace switchback
