// The data types of Valve's queries: little-endian numbers, and text that ends with a zero.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "common/core/bytes.h"

namespace switchback::a2s {

template <std::unsigned_integral T>
void put_number(Bytes& bytes, T number) {
  for (std::size_t i = 0; i < sizeof number; ++i) {
    bytes.push_back(static_cast<std::uint8_t>(number >> (8 * i)));
  }
}

inline void put_text(Bytes& bytes, std::string_view text) {
  append(bytes, bytes_of(text));
  bytes.push_back(0);
}

// Past the end it gives zeros and empty text, and is no longer `ok`.
class WireReader {
 public:
  explicit WireReader(ByteView bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  bool at_end() const { return rest_.empty(); }

  ByteView take(std::size_t size) {
    ok_ = ok_ && size <= rest_.size();
    const ByteView taken = rest_.first(ok_ ? size : 0);
    rest_ = rest_.subspan(taken.size());
    return taken;
  }
  std::uint8_t byte() { return number<std::uint8_t>(); }
  template <std::unsigned_integral T>
  T number() {
    const ByteView bytes = take(sizeof(T));
    T value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) value |= static_cast<T>(T{bytes[i]} << (8 * i));
    return value;
  }
  std::string text() {
    const ByteView bytes = take(std::ranges::find(rest_, 0) - rest_.begin());
    take(1);
    return {bytes.begin(), bytes.end()};
  }

 private:
  ByteView rest_;
  bool ok_ = true;
};

}  // namespace switchback::a2s
