// The names and types of a field list, stored once ahead of its values. With them a later reader
// can default what is missing and skip what it does not know.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "proto/archive/bit_stream.h"

namespace switchback {

// Values fill whole bytes, so that they compress well. Each takes at least one.
struct Schema {
  enum class Kind : std::uint8_t {
    kBool,      // a byte
    kUnsigned,  // a varint
    kSigned,    // a zigzagged varint
    kFloat,     // 4 bytes
    kDouble,    // 8 bytes
    kBytes,     // a count, then the bytes
    kChoice,    // an index into `names`
    kList,      // a count, then values of the one part
    kOptional,  // a bool, then a value of the one part if it is true
    kVariant,   // an index into `parts`, which `names` names, then a value of that part
    kRecord,    // a value of each part, named by `names`; a zero byte if there are none
  };

  Kind kind = Kind::kBool;
  std::vector<std::string> names;
  std::vector<Schema> parts;
};

// Seven bits a byte, lowest first; a set top bit means that more follow.
void write_varint(BitWriter& bits, std::uint64_t value);
std::uint64_t read_varint(BitReader& bits);
// A varint that fails the reader unless it is under `limit`.
std::size_t read_index(BitReader& bits, std::size_t limit);
// A varint that fails the reader if fewer bytes than it says are left.
std::size_t read_count(BitReader& bits);

void write_schema(BitWriter& bits, const Schema& schema);
// Bounded in depth and size. Not to be used if it fails the reader.
Schema read_schema(BitReader& bits);
void skip_value(BitReader& bits, const Schema& schema);

}  // namespace switchback
