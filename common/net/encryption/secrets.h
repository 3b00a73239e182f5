// Starting libsodium, its random bytes, and comparing secrets.
#pragma once

#include <cstdint>
#include <span>

#include "common/core/bytes.h"

namespace switchback {

// Call before any other use of libsodium. Throws std::runtime_error if it cannot start.
void start_sodium();

// From the system's generator: fit for secrets.
void fill_with_random(std::span<std::uint8_t> bytes);

// The time that it takes tells nothing of where they differ.
bool same_secret(ByteView a, ByteView b);

}  // namespace switchback
