// Reads an input as a run of choices and pieces. Any bytes make sense, and seeds are easy to write.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "common/core/bytes.h"

namespace switchback::fuzz {

// Past the end it gives zeros and empty pieces.
class FuzzInput {
 public:
  explicit FuzzInput(ByteView bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }
  std::uint8_t byte() { return done() ? 0 : take(1)[0]; }
  std::uint16_t word() {
    const unsigned low = byte();
    return static_cast<std::uint16_t>(low | unsigned{byte()} << 8);
  }
  // A word and that many bytes. They are a copy, so that ASan sees a read past their end.
  Bytes piece(std::size_t max_size = 0xffff) {
    const ByteView bytes = take(word());
    return {bytes.data(), bytes.data() + std::min(bytes.size(), max_size)};
  }
  ByteView rest() { return take(rest_.size()); }

 private:
  ByteView take(std::size_t size) {
    const ByteView taken = rest_.first(std::min(size, rest_.size()));
    rest_ = rest_.subspan(taken.size());
    return taken;
  }

  ByteView rest_;
};

inline void add_piece(Bytes& tape, ByteView piece) {
  tape.push_back(static_cast<std::uint8_t>(piece.size()));
  tape.push_back(static_cast<std::uint8_t>(piece.size() >> 8));
  append(tape, piece);
}

}  // namespace switchback::fuzz
