// A `Value` as bytes, for the wire and for recordings.
#pragma once

#include <optional>

#include "common/core/bytes.h"
#include "common/core/value.h"

namespace switchback {

inline constexpr int kMaxValueDepth = 16;

// A byte for the type, and then a varint for a whole number or a count, or 8 bytes for each real
// number. One that is not finite becomes 0.
Bytes encode_value(const Value& value);
// Nothing unless the bytes are exactly one value, nested no deeper than the limit.
std::optional<Value> decode_value(ByteView bytes);

}  // namespace switchback
