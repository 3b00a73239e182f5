// Streams of bits. Each byte fills from its lowest bit, and a number's lowest bit goes first.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "common/core/assert.h"
#include "common/core/bytes.h"

namespace switchback {

// 0, -1, 1, -2, … as 0, 1, 2, 3, …
constexpr std::uint64_t zigzag(std::int64_t value) {
  return (static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63);
}
constexpr std::int64_t unzigzag(std::uint64_t code) {
  return static_cast<std::int64_t>((code >> 1) ^ (0 - (code & 1)));
}

// What fits in a 64-bit word wherever in a byte it starts.
inline constexpr int kBitsAtOnce = 56;

constexpr std::uint64_t low_bits(std::uint64_t value, int count) {
  return count >= 64 ? value : value & ((std::uint64_t{1} << count) - 1);
}

// A stretch of what a writer holds.
struct BitRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

class BitWriter {
 public:
  // The low `count` bits of `value`.
  void write_bits(std::uint64_t value, int count) {
    SB_ASSERT(count >= 0 && count <= 64);
    const std::size_t at = bit_count_ / 8;
    const auto shift = static_cast<int>(bit_count_ % 8);
    if (buffer_.size() < at + 2 * sizeof value) reserve(2 * at);
    std::uint8_t* place = &buffer_[at];
    bit_count_ += static_cast<std::size_t>(count);
    const std::uint64_t bits = low_bits(value, count);
    const std::uint64_t word = *place | (bits << shift);
    std::memcpy(place, &word, sizeof word);
    if (shift + count > 64) place[8] = static_cast<std::uint8_t>(bits >> (64 - shift));
  }
  void write_bool(bool value) { write_bits(value ? 1 : 0, 1); }
  // A code for small numbers. With n significant bits above the low `order` bits, it is n zeros and
  // a one, those n bits but for the top one, then the low bits. So a value under 2^order takes
  // order + 1 bits, and any other order + 2n.
  void write_unsigned(std::uint64_t value, int order = 0);
  void write_signed(std::int64_t value, int order = 0) { write_unsigned(zigzag(value), order); }
  // A code for numbers of any size: the count of significant bits (unsigned, of order 2), then
  // those bits but for the top one.
  void write_wide(std::uint64_t value);
  void write_bytes(ByteView bytes);
  void append(const BitWriter& other, BitRange range);
  // So that writing up to this many bytes in all allocates nothing.
  void reserve(std::size_t bytes);

  std::size_t bit_count() const { return bit_count_; }
  std::size_t byte_count() const { return (bit_count_ + 7) / 8; }
  // Padded with zeros. Valid until the next write.
  ByteView bytes() const { return {buffer_.data(), byte_count()}; }
  // Takes back all but the first `bit_count` bits.
  void rewind(std::size_t bit_count);
  void clear() { rewind(0); }

 private:
  Bytes buffer_;  // all zeros past the last bit, for over a word
  std::size_t bit_count_ = 0;
};

// Gathers short codes in a register, for the loops that write most of a snapshot. They reach the
// writer by the time that this is destroyed.
class BitBatch {
 public:
  explicit BitBatch(BitWriter& bits) : bits_(bits) {}
  BitBatch(const BitBatch&) = delete;
  BitBatch& operator=(const BitBatch&) = delete;
  ~BitBatch() { flush(); }

  void write_bits(std::uint64_t value, int count) {
    SB_ASSERT(count >= 1 && count <= 63 && value >> count == 0);
    if (count_ + count > 64) flush();
    word_ |= value << count_;
    count_ += count;
  }
  // The same code as the writer's.
  void write_unsigned(std::uint64_t value, int order) {
    SB_ASSERT(order <= 7);
    if (value >> 24 != 0) {
      flush();
      return bits_.write_unsigned(value, order);
    }
    const std::uint64_t high = value >> order;
    const std::uint64_t marked = high << 1 | 1;
    const int size = (63 ^ std::countl_zero(marked)) & 31;
    const int length = 2 * size + (size == 0 ? 1 : 0);
    const std::uint64_t head = (marked << size) & ((std::uint64_t{1} << length) - 1);
    write_bits(head | (value - (high << order)) << length, length + order);
  }

 private:
  void flush() {
    bits_.write_bits(word_, count_);
    word_ = 0;
    count_ = 0;
  }

  BitWriter& bits_;
  std::uint64_t word_ = 0;
  int count_ = 0;
};

// Reading past the end, or a code that no writer makes, fails the reader. From then on every read
// gives 0, so a decoder may check `ok` once at its end, and in each loop.
class BitReader {
 public:
  explicit BitReader(ByteView bytes);

  std::uint64_t read_bits(int count) {
    if (!is_buffered(count)) return read_long_bits(count);
    const std::uint64_t word = peek();
    position_ += static_cast<std::size_t>(count);
    return low_bits(word, count);
  }
  bool read_bool() { return read_bits(1) != 0; }
  std::uint64_t read_unsigned(int order = 0) {
    const std::uint64_t word = peek();
    const int size = std::countr_zero(word | std::uint64_t{1} << 31) & 31;
    const int head = 2 * size + (size == 0 ? 1 : 0);
    if (!is_buffered(head + order)) return read_long_unsigned(order);
    position_ += static_cast<std::size_t>(head + order);
    const std::uint64_t high = (low_bits(word >> size, size) | std::uint64_t{1} << size) >> 1;
    return high << order | low_bits(word >> head, order);
  }
  std::int64_t read_signed(int order = 0) { return unzigzag(read_unsigned(order)); }
  std::uint64_t read_wide();
  void read_bytes(std::span<std::uint8_t> into);

  void fail() { ok_ = false; }
  bool ok() const { return ok_; }
  std::size_t bits_left() const { return ok_ ? 8 * bytes_.size() - position_ : 0; }
  // Whether all went well and only the last byte's padding of zeros is left.
  bool finished() const;

 private:
  // At least the next 57 bits, with zeros past the end.
  std::uint64_t peek() const {
    if (position_ >= tail_start_) {
      return position_ - tail_start_ < 64 ? tail_ >> (position_ - tail_start_) : 0;
    }
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes_[position_ / 8], sizeof word);
    return word >> (position_ % 8);
  }
  bool is_buffered(int count) const {
    return count <= kBitsAtOnce && static_cast<std::size_t>(count) <= bits_left();
  }
  std::uint64_t read_long_bits(int count);
  std::uint64_t read_long_unsigned(int order);

  ByteView bytes_;
  std::uint64_t tail_ = 0;      // the last eight bytes, or all of fewer
  std::size_t tail_start_ = 0;  // in bits
  std::size_t position_ = 0;
  bool ok_ = true;
};

}  // namespace switchback
