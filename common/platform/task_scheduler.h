// Shares a loop among threads: our own, or those of the caller's job system.
#pragma once

#include <cstddef>
#include <functional>

namespace switchback {

// Runs the indices in [begin, end) of a loop. `context` is passed on as it was given.
using Task = void (*)(const void* context, std::size_t begin, std::size_t end, int thread);
// Calls `task` on ranges that cover [0, count) once, in any order and on any threads, and returns
// when all are done. `thread` is under the thread count, and no two calls have the same one at
// once. If a task throws, so does this.
using TaskCallback = std::function<void(std::size_t count, Task task, const void* context)>;

// Those that this process's affinity mask lets it run on. See also `cpu_quota`.
int allowed_cores();

class TaskScheduler {
 public:
  // Without a callback, the threads are oneTBB's. With one thread, all runs on the caller's.
  explicit TaskScheduler(int threads = 1, TaskCallback callback = {});

  int threads() const { return threads_; }

  // Calls `work(index, thread)` for each index under `count`, as TaskCallback describes. With
  // several threads, a scheduler runs one loop at a time.
  template <class Work>
  void for_each(std::size_t count, const Work& work) const {
    if (threads_ == 1 || count < 2) {
      for (std::size_t i = 0; i < count; ++i) work(i, 0);
      return;
    }
    const Task task = [](const void* context, std::size_t begin, std::size_t end, int thread) {
      for (std::size_t i = begin; i < end; ++i) (*static_cast<const Work*>(context))(i, thread);
    };
    callback_(count, task, &work);
  }

 private:
  int threads_;
  TaskCallback callback_;
};

}  // namespace switchback
