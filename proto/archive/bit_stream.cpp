#include "proto/archive/bit_stream.h"

#include <algorithm>
#include <cstring>

namespace switchback {
namespace {

static_assert(std::endian::native == std::endian::little, "words are copied to and from bytes");

constexpr int significant_bits(std::uint64_t value) { return 64 - std::countl_zero(value); }

}  // namespace

void BitWriter::reserve(std::size_t bytes) {
  constexpr std::size_t kSpare = 256;
  if (buffer_.size() < bytes + kSpare) buffer_.resize(bytes + kSpare);
}

void BitWriter::write_unsigned(std::uint64_t value, int order) {
  if (value >> 24 == 0 && order <= 7) return BitBatch(*this).write_unsigned(value, order);
  const std::uint64_t high = value >> order;
  const int size = significant_bits(high);
  write_bits(0, size);
  write_bits((high << 1) | 1, std::max(size, 1));
  if (order > 0) write_bits(value, order);
}

void BitWriter::write_wide(std::uint64_t value) {
  const int size = significant_bits(value);
  write_unsigned(static_cast<std::uint64_t>(size), 2);
  write_bits(value, std::max(size - 1, 0));
}

void BitWriter::write_bytes(ByteView bytes) {
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data(), sizeof word);
    write_bits(word, 64);
  }
  for (const std::uint8_t byte : bytes) write_bits(byte, 8);
}

void BitWriter::append(const BitWriter& other, BitRange range) {
  const std::uint32_t end = range.first + range.count;
  for (std::uint32_t at = range.first; at < end; at += kBitsAtOnce) {
    std::uint64_t word = 0;
    std::memcpy(&word, &other.buffer_[at / 8], sizeof word);
    write_bits(word >> (at % 8), static_cast<int>(std::min<std::uint32_t>(end - at, kBitsAtOnce)));
  }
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

std::uint64_t BitReader::read_long_bits(int count) {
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
