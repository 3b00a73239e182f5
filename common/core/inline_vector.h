// A vector of bounded size that lives inside its owner, so that states stay trivially copyable and
// a tick allocates nothing.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

#include "common/core/assert.h"

namespace switchback {

template <class T, std::size_t Capacity>
class InlineVector {
 public:
  using value_type = T;
  static constexpr std::size_t kCapacity = Capacity;

  // Unused slots stay unwritten: the step makes several of these for each vehicle.
  InlineVector() {}  // NOLINT(modernize-use-equals-default)

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == Capacity; }
  T* data() { return items_.data(); }
  const T* data() const { return items_.data(); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](std::size_t index) { return data()[checked(index)]; }
  const T& operator[](std::size_t index) const { return data()[checked(index)]; }
  T& back() { return (*this)[size_ - 1]; }

  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    static_assert(std::is_trivially_copyable_v<T>);
    SB_ASSERT(!full());
    return *new (data() + size_++) T{std::forward<Arguments>(arguments)...};
  }
  void push_back(const T& item) { emplace_back(item); }
  void pop_back() { size_ = static_cast<std::uint32_t>(checked(size_ - 1)); }
  void clear() { size_ = 0; }
  void resize(std::size_t count) {
    while (size_ < count) emplace_back();
    size_ = static_cast<std::uint32_t>(count);
  }

  bool operator==(const InlineVector& other) const {
    return std::equal(begin(), end(), other.begin(), other.end());
  }

 private:
  std::size_t checked(std::size_t index) const {
    SB_ASSERT(index < size_);
    return index;
  }

  std::uint32_t size_ = 0;
  union {
    std::array<T, Capacity> items_;
  };
};

}  // namespace switchback
