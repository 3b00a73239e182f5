#include "common/net/secret_random.h"

#include <sodium/core.h>
#include <sodium/randombytes.h>

#include <stdexcept>

namespace switchback {

void start_sodium() {
  if (sodium_init() < 0) throw std::runtime_error("libsodium could not start");
}

void fill_with_random(std::span<std::uint8_t> bytes) {
  start_sodium();
  randombytes_buf(bytes.data(), bytes.size());
}

}  // namespace switchback
