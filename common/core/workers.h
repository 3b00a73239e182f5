// Threads that share a loop, through oneTBB.
#pragma once

#include <cstddef>
#include <memory>

namespace switchback {

class Workers {
 public:
  // With one thread, all runs on the caller's and nothing is started.
  explicit Workers(int threads = 1);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  int threads() const { return threads_; }

  // Calls `work(index, thread)` for each index under `count`, in any order, and returns when all
  // are done. `thread` is under `threads()`, and no two calls have the same one at once.
  template <class Work>
  void for_each(std::size_t count, const Work& work) const {
    if (threads_ == 1 || count < 2) {
      for (std::size_t i = 0; i < count; ++i) work(i, 0);
      return;
    }
    share(count, &work, [](const void* erased, std::size_t from, std::size_t to, int thread) {
      for (std::size_t i = from; i < to; ++i) (*static_cast<const Work*>(erased))(i, thread);
    });
  }

 private:
  using Run = void (*)(const void* work, std::size_t from, std::size_t to, int thread);
  void share(std::size_t count, const void* work, Run run) const;

  struct Arena;
  int threads_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace switchback
