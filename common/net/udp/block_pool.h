// Keeps the small blocks that ENet frees, for its next packets. It takes three for each one, and a
// crowd's worth at once is more than the C library keeps at hand.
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
  explicit BlockPool(std::size_t most) : most_(most) {}
  BlockPool(const BlockPool&) = delete;
  BlockPool& operator=(const BlockPool&) = delete;
  ~BlockPool() {
    for (const std::vector<void*>& shelf : shelves_) {
      for (void* block : shelf) std::free(block);
    }
  }

  void* take(std::size_t size) {
    const std::size_t rounded = std::bit_ceil(std::max(size, kSmallest));
    if (rounded > kLargest) return std::malloc(size);
    std::vector<void*>& shelf = shelf_for(rounded);
    if (shelf.empty()) return std::malloc(rounded);
    void* block = shelf.back();
    shelf.pop_back();
    return block;
  }

  void give(void* block) {
    const std::size_t size = std::bit_floor(allocated_size(block));
    if (size < kSmallest || size > kLargest || shelf_for(size).size() >= most_)
      return std::free(block);
    shelf_for(size).push_back(block);
  }

 private:
  static constexpr std::size_t kSmallest = 64;
  static constexpr std::size_t kLargest = 2048;

  std::vector<void*>& shelf_for(std::size_t size) {
    return shelves_[static_cast<std::size_t>(std::countr_zero(size / kSmallest))];
  }

  std::size_t most_;
  std::array<std::vector<void*>, std::bit_width(kLargest / kSmallest)> shelves_;
};

}  // namespace switchback
