#include "proto/archive/bit_stream.h"

#include <algorithm>
#include <cstring>

namespace switchback {
namespace {

static_assert(std::endian::native == std::endian::little, "words are copied to and from bytes");

// What fits in a 64-bit word wherever in a byte it starts.
constexpr int kBitsAtOnce = 56;

constexpr std::uint64_t low_bits(std::uint64_t value, int count) {
  return count >= 64 ? value : value & ((std::uint64_t{1} << count) - 1);
}

constexpr int significant_bits(std::uint64_t value) { return 64 - std::countl_zero(value); }

}  // namespace

void BitWriter::write_bits(std::uint64_t value, int count) {
  const std::size_t at = bit_count_ / 8;
  const auto shift = static_cast<int>(bit_count_ % 8);
  if (buffer_.size() < at + 9) buffer_.resize(std::max<std::size_t>(256, 2 * at + 9));
  const std::uint64_t bits = low_bits(value, count);
  const std::uint64_t word = buffer_[at] | (bits << shift);
  std::memcpy(&buffer_[at], &word, sizeof word);
  if (shift + count > 64) buffer_[at + 8] = static_cast<std::uint8_t>(bits >> (64 - shift));
  bit_count_ += static_cast<std::size_t>(count);
}

void BitWriter::write_unsigned(std::uint64_t value, int order) {
  const std::uint64_t high = value >> order;
  const int size = significant_bits(high);
  if (2 * size + order < kBitsAtOnce) return BitBatch(*this).write_unsigned(value, order);
  write_bits(0, size);
  write_bits((high << 1) | 1, std::max(size, 1));
  if (order > 0) write_bits(value, order);
}

void BitWriter::write_wide(std::uint64_t value) {
  const int size = significant_bits(value);
  write_unsigned(static_cast<std::uint64_t>(size), 2);
  write_bits(value, std::max(size - 1, 0));
}

void BitWriter::write_codes(std::span<const std::uint32_t> values, const std::uint32_t* lengths) {
  const std::size_t most = bit_count_ / 8 + 4 * values.size() + 9;
  if (buffer_.size() < most) buffer_.resize(2 * most);
  std::uint8_t* at = &buffer_[bit_count_ / 8];
  std::uint64_t word = *at;
  std::size_t filled = bit_count_ % 8;
  for (const std::uint32_t value : values) {
    word |= std::uint64_t{value} << filled;
    filled += *lengths++;
    std::memcpy(at, &word, sizeof word);
    at += filled / 8;
    word >>= filled / 8 * 8;
    filled %= 8;
  }
  bit_count_ = 8 * static_cast<std::size_t>(at - buffer_.data()) + filled;
}

void BitWriter::write_bytes(ByteView bytes) {
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data(), sizeof word);
    write_bits(word, 64);
  }
  for (const std::uint8_t byte : bytes) write_bits(byte, 8);
}

void BitWriter::append(const BitWriter& other) {
  const std::size_t whole = other.bit_count_ / 8;
  write_bytes(other.bytes().first(whole));
  const auto rest = static_cast<int>(other.bit_count_ % 8);
  if (rest > 0) write_bits(other.buffer_[whole], rest);
}

void BitWriter::rewind(std::size_t bit_count) {
  if (bit_count >= bit_count_) return;
  const std::size_t at = bit_count / 8;
  buffer_[at] = static_cast<std::uint8_t>(low_bits(buffer_[at], static_cast<int>(bit_count % 8)));
  std::fill(buffer_.data() + at + 1, buffer_.data() + byte_count(), 0);
  bit_count_ = bit_count;
}

BitReader::BitReader(ByteView bytes) : bytes_(bytes) {
  const ByteView tail = bytes.last(std::min(bytes.size(), sizeof tail_));
  tail_start_ = 8 * (bytes.size() - tail.size());
  for (std::size_t i = 0; i < tail.size(); ++i) tail_ |= std::uint64_t{tail[i]} << (8 * i);
}

inline std::uint64_t BitReader::peek() const {
  if (position_ >= tail_start_) {
    return position_ - tail_start_ < 64 ? tail_ >> (position_ - tail_start_) : 0;
  }
  std::uint64_t word = 0;
  std::memcpy(&word, &bytes_[position_ / 8], sizeof word);
  return word >> (position_ % 8);
}

std::uint64_t BitReader::read_bits(int count) {
  if (static_cast<std::size_t>(count) > bits_left()) fail();
  if (!ok_) return 0;
  const int first = std::min(count, kBitsAtOnce);
  std::uint64_t value = low_bits(peek(), first);
  position_ += static_cast<std::size_t>(first);
  if (count > first) {
    value |= low_bits(peek(), count - first) << first;
    position_ += static_cast<std::size_t>(count - first);
  }
  return value;
}

std::uint64_t BitReader::read_unsigned(int order) {
  const std::uint64_t word = peek();
  const int size = std::countr_zero(word);
  const int head = std::max(2 * size, 1);
  const int length = head + order;
  if (length > kBitsAtOnce || static_cast<std::size_t>(length) > bits_left()) {
    return read_long_unsigned(order);
  }
  position_ += static_cast<std::size_t>(length);
  const std::uint64_t high = (low_bits(word >> size, size) | std::uint64_t{1} << size) >> 1;
  return high << order | low_bits(word >> head, order);
}

std::uint64_t BitReader::read_long_unsigned(int order) {
  int size = std::min(std::countr_zero(peek()), kBitsAtOnce);
  read_bits(size);
  while (ok_ && size <= 64 && !read_bool()) ++size;
  if (size + order > 64) fail();
  if (!ok_) return 0;
  const std::uint64_t high = size == 0 ? 0 : (std::uint64_t{1} << (size - 1)) | read_bits(size - 1);
  const std::uint64_t value = (high << order) | read_bits(order);
  return ok_ ? value : 0;
}

std::uint64_t BitReader::read_wide() {
  const std::uint64_t size = read_unsigned(2);
  if (size > 64) fail();
  if (!ok_ || size == 0) return 0;
  const std::uint64_t rest = read_bits(static_cast<int>(size) - 1);
  return ok_ ? (std::uint64_t{1} << (size - 1)) | rest : 0;
}

void BitReader::read_bytes(std::span<std::uint8_t> into) {
  if (into.size() > bits_left() / 8) fail();
  for (; into.size() >= 8; into = into.subspan(8)) {
    const std::uint64_t word = read_bits(64);
    std::memcpy(into.data(), &word, sizeof word);
  }
  for (std::uint8_t& byte : into) byte = static_cast<std::uint8_t>(read_bits(8));
}

bool BitReader::finished() const { return ok_ && bits_left() < 8 && peek() == 0; }

}  // namespace switchback
