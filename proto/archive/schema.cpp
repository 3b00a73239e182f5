#include "proto/archive/schema.h"

namespace switchback {
namespace {

using Kind = Schema::Kind;

constexpr int kMaxDepth = 24;
constexpr std::size_t kMaxEntries = 16384;  // names and parts, in all
constexpr std::size_t kMaxNameSize = 128;

bool is_well_formed(const Schema& schema) {
  switch (schema.kind) {
    case Kind::kChoice:
      return schema.parts.empty();
    case Kind::kList:
    case Kind::kOptional:
      return schema.names.empty() && schema.parts.size() == 1;
    case Kind::kVariant:
      return schema.names.empty() || schema.names.size() == schema.parts.size();
    case Kind::kRecord:
      return schema.names.size() == schema.parts.size();
    default:
      return schema.names.empty() && schema.parts.empty();
  }
}

Schema read_part(BitReader& bits, int depth, std::size_t& entries_left) {
  const auto read_entry_count = [&] {
    const std::size_t count = read_index(bits, entries_left + 1);
    entries_left -= count;
    return count;
  };
  if (depth > kMaxDepth) bits.fail();
  Schema schema;
  schema.kind = static_cast<Kind>(read_index(bits, static_cast<std::size_t>(Kind::kRecord) + 1));
  schema.names.resize(read_entry_count());
  for (std::string& name : schema.names) {
    name.resize(read_index(bits, kMaxNameSize + 1));
    for (char& letter : name) letter = static_cast<char>(bits.read_bits(8));
  }
  schema.parts.resize(read_entry_count());
  for (Schema& part : schema.parts) part = read_part(bits, depth + 1, entries_left);
  if (!is_well_formed(schema)) bits.fail();
  return schema;
}

}  // namespace

void write_varint(BitWriter& bits, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bits.write_bits(value | 0x80, 8);
  bits.write_bits(value, 8);
}

std::uint64_t read_varint(BitReader& bits) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const std::uint64_t byte = bits.read_bits(8);
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return bits.ok() ? value : 0;
  }
  bits.fail();
  return 0;
}

std::size_t read_index(BitReader& bits, std::size_t limit) {
  const std::uint64_t index = read_varint(bits);
  if (index >= limit) bits.fail();
  return bits.ok() ? index : 0;
}

std::size_t read_count(BitReader& bits) {
  const std::uint64_t count = read_varint(bits);
  if (count > bits.bits_left() / 8) bits.fail();
  return bits.ok() ? count : 0;
}

void write_schema(BitWriter& bits, const Schema& schema) {
  write_varint(bits, static_cast<std::uint64_t>(schema.kind));
  write_varint(bits, schema.names.size());
  for (const std::string& name : schema.names) {
    write_varint(bits, name.size());
    bits.write_bytes(bytes_of(name));
  }
  write_varint(bits, schema.parts.size());
  for (const Schema& part : schema.parts) write_schema(bits, part);
}

Schema read_schema(BitReader& bits) {
  std::size_t entries_left = kMaxEntries;
  return read_part(bits, 0, entries_left);
}

void skip_value(BitReader& bits, const Schema& schema) {
  switch (schema.kind) {
    case Kind::kFloat:
    case Kind::kDouble:
      bits.read_bits(schema.kind == Kind::kFloat ? 32 : 64);
      break;
    case Kind::kBytes:
      for (std::size_t left = read_count(bits); left > 0; --left) bits.read_bits(8);
      break;
    case Kind::kList:
    case Kind::kOptional:
      for (std::size_t left = read_count(bits); left > 0 && bits.ok(); --left) {
        skip_value(bits, schema.parts[0]);
      }
      break;
    case Kind::kVariant: {
      const std::size_t index = read_index(bits, schema.parts.size());
      if (bits.ok()) skip_value(bits, schema.parts[index]);
      break;
    }
    case Kind::kRecord:
      if (schema.parts.empty()) bits.read_bits(8);
      for (const Schema& part : schema.parts) skip_value(bits, part);
      break;
    default:
      read_varint(bits);
  }
}

}  // namespace switchback
