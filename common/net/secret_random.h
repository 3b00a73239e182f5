// Starting libsodium, and its random bytes.
#pragma once

#include <cstdint>
#include <span>

namespace switchback {

// Call before any other use of libsodium. Throws std::runtime_error if it cannot start.
void start_sodium();

// From the system's generator: fit for secrets.
void fill_with_random(std::span<std::uint8_t> bytes);

}  // namespace switchback
