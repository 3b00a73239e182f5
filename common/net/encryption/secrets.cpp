#include "common/net/encryption/secrets.h"

#include <sodium/core.h>
#include <sodium/randombytes.h>
#include <sodium/utils.h>

#include <stdexcept>

namespace switchback {

void start_sodium() {
  if (sodium_init() < 0) throw std::runtime_error("libsodium could not start");
}

void fill_with_random(std::span<std::uint8_t> bytes) {
  start_sodium();
  randombytes_buf(bytes.data(), bytes.size());
}

bool same_secret(ByteView a, ByteView b) {
  return a.size() == b.size() && sodium_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace switchback
