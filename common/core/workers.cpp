#include "common/core/workers.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <vector>

#ifdef SWITCHBACK_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace switchback {
namespace {

// ThreadSanitizer cannot see how a oneTBB that was built without it orders its threads. These tell
// it that all before a baton is passed comes before all after it is taken.
#ifdef SWITCHBACK_TSAN
void pass(char& baton) { __tsan_release(&baton); }
void take(char& baton) { __tsan_acquire(&baton); }
#else
void pass(char& /*baton*/) {}
void take(char& /*baton*/) {}
#endif

}  // namespace

struct Workers::Arena {
  explicit Arena(int threads) : tasks(threads), batons(static_cast<std::size_t>(threads)) {}

  tbb::task_arena tasks;
  // Gives a thread the indices that it had in the last loop, which are still in its cache.
  tbb::affinity_partitioner partitioner;
  std::vector<char> batons;  // one for each thread number, which threads may hold in turn
};

Workers::Workers(int threads)
    : threads_(std::max(threads, 1)),
      arena_(threads_ > 1 ? std::make_unique<Arena>(threads_) : nullptr) {}

Workers::~Workers() = default;

void Workers::share(std::size_t count, const void* work, Run run) const {
  using Range = tbb::blocked_range<std::size_t>;
  std::ranges::for_each(arena_->batons, pass);
  arena_->tasks.execute([&] {
    tbb::parallel_for(
        Range(0, count),
        [&](const Range& range) {
          const int thread = tbb::this_task_arena::current_thread_index();
          char& baton = arena_->batons[static_cast<std::size_t>(thread)];
          take(baton);
          run(work, range.begin(), range.end(), thread);
          pass(baton);
        },
        arena_->partitioner);
  });
  std::ranges::for_each(arena_->batons, take);
}

}  // namespace switchback
