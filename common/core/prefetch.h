// Asks for memory ahead of its use.
#pragma once

#include <cstddef>
#include <ranges>

namespace switchback {

inline void prefetch_bytes(const void* start, std::size_t size) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t at = 0; at < size; at += kCacheLine)
    __builtin_prefetch(static_cast<const char*>(start) + at);
  asm volatile("");  // or GCC drops each call of a function that only prefetches
}

template <class T>
void prefetch_object(const T* object) {
  // It need not start on a line, so its end may lie on one more.
  if (object == nullptr) return;
  prefetch_bytes(object, sizeof(T));
  __builtin_prefetch(reinterpret_cast<const char*>(object + 1) - 1);
}

// Visits each item in order. Before that it has been given to `fetch`, which asks for its data, and
// then to `fetch_linked`, which may read that data to ask for what it points to.
template <std::ranges::random_access_range Items>
void for_each_prefetching(Items&& items, const auto& fetch, const auto& fetch_linked,
                          const auto& visit) {
  constexpr std::ptrdiff_t kAhead = 3;  // visits, which take about as long as memory does
  const std::ptrdiff_t count = std::ranges::ssize(items);
  const auto first = std::ranges::begin(items);
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    if (i + 2 * kAhead < count) fetch(first[i + 2 * kAhead]);
    if (i + kAhead < count) fetch_linked(first[i + kAhead]);
    visit(first[i]);
  }
}

}  // namespace switchback
