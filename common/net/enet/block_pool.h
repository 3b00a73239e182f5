// Keeps the small blocks that ENet frees, for its next packets. It takes three for each one, and
// a thousand peers' worth is more than the C library keeps at hand.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdlib>
#include <vector>

#include "common/platform/process.h"

namespace switchback {

// Every block is one of `malloc`, so either may free what the other gave.
class BlockPool {
 public:
  // Keeps up to this many of each size.
  explicit BlockPool(std::size_t max_free) : max_free_(max_free) {}
  BlockPool(const BlockPool&) = delete;
  BlockPool& operator=(const BlockPool&) = delete;
  ~BlockPool() {
    for (const std::vector<void*>& free_list : free_lists_) {
      for (void* block : free_list) std::free(block);
    }
  }

  void* allocate(std::size_t size) {
    const std::size_t rounded = std::bit_ceil(std::max(size, kSmallest));
    if (rounded > kLargest) return std::malloc(size);
    std::vector<void*>& free_list = free_list_for(rounded);
    if (free_list.empty()) return std::malloc(rounded);
    void* block = free_list.back();
    free_list.pop_back();
    return block;
  }

  void deallocate(void* block) {
    const std::size_t size = std::bit_floor(allocated_size(block));
    if (size < kSmallest || size > kLargest || free_list_for(size).size() >= max_free_)
      return std::free(block);
    free_list_for(size).push_back(block);
  }

 private:
  static constexpr std::size_t kSmallest = 64;
  static constexpr std::size_t kLargest = 2048;

  std::vector<void*>& free_list_for(std::size_t size) {
    return free_lists_[static_cast<std::size_t>(std::countr_zero(size / kSmallest))];
  }

  std::size_t max_free_;
  std::array<std::vector<void*>, std::bit_width(kLargest / kSmallest)> free_lists_;
};

}  // namespace switchback
