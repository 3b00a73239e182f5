#include "common/platform/huge_pages.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace switchback {

// Bytes by which the heap grows ahead of need, so that its pages are untouched when they are
// covered.
constexpr int kHeapStep = 32 << 20;
// Larger ones are mapped apart, so that reading a large level leaves no holes in the heap.
constexpr int kLargestBlock = 16 << 20;

HugePages::HugePages() : start_(static_cast<char*>(sbrk(0))) {
  start_ -= reinterpret_cast<std::uintptr_t>(start_) % static_cast<std::uintptr_t>(getpagesize());
  mallopt(M_TOP_PAD, kHeapStep);
  mallopt(M_MMAP_THRESHOLD, kLargestBlock);
}

void HugePages::cover_heap() {
  char* end = static_cast<char*>(sbrk(0));
  // A refusal only leaves the pages small.
  if (end != end_ && end > start_)
    madvise(start_, static_cast<std::size_t>(end - start_), MADV_HUGEPAGE);
  end_ = end;
}

}  // namespace switchback
