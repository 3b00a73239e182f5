#include "common/net/encryption/identity.h"

#include <sodium/crypto_scalarmult.h>
#include <sodium/utils.h>

#include "common/net/encryption/secrets.h"

namespace switchback {

Identity identity_from(const SecretKey& secret) {
  start_sodium();
  Identity identity{.secret = secret};
  crypto_scalarmult_base(identity.public_key.data(), secret.data());
  return identity;
}

Identity generate_identity() {
  SecretKey secret{};
  fill_with_random(secret);
  return identity_from(secret);
}

std::optional<PublicKey> parse_key(std::string_view hex) {
  PublicKey key{};
  if (hex.size() != 2 * key.size() || sodium_hex2bin(key.data(), key.size(), hex.data(), hex.size(),
                                                     nullptr, nullptr, nullptr) != 0) {
    return std::nullopt;
  }
  return key;
}

}  // namespace switchback
