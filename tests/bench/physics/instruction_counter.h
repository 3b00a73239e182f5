// Counts the instructions that this thread runs outside the kernel, where the machine lets it.
#pragma once

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace switchback::bench {

class InstructionCounter {
 public:
  InstructionCounter() {
    perf_event_attr event{};
    event.type = PERF_TYPE_HARDWARE;
    event.size = sizeof(event);
    event.config = PERF_COUNT_HW_INSTRUCTIONS;
    event.exclude_kernel = event.exclude_hv = 1;
    file_ = static_cast<int>(syscall(SYS_perf_event_open, &event, 0, -1, -1, 0));
  }
  InstructionCounter(const InstructionCounter&) = delete;
  InstructionCounter& operator=(const InstructionCounter&) = delete;
  ~InstructionCounter() { close(file_); }

  // So far. It stays 0 with no counter, as in most virtual machines.
  double count() const {
    std::uint64_t count = 0;
    return file_ >= 0 && read(file_, &count, sizeof(count)) > 0 ? static_cast<double>(count) : 0;
  }

 private:
  int file_ = -1;
};

}  // namespace switchback::bench
