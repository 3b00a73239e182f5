#include "common/net/encryption/noise.h"

#include <sodium.h>

#include <algorithm>
#include <string_view>
#include <tuple>
#include <utility>

namespace switchback::noise {
namespace {

constexpr std::string_view kProtocolName = "Noise_XX_25519_ChaChaPoly_SHA256";
static_assert(kProtocolName.size() == sizeof(Hash), "so the name is the first hash, as it is");

// Four zeros, then the number, lowest byte first.
std::array<std::uint8_t, 12> nonce_bytes(std::uint64_t nonce) {
  std::array<std::uint8_t, 12> bytes{};
  for (std::size_t i = 0; i < 8; ++i) bytes[4 + i] = static_cast<std::uint8_t>(nonce >> (8 * i));
  return bytes;
}

Hash hmac(const Hash& key, ByteView data) {
  Hash result{};
  crypto_auth_hmacsha256(result.data(), data.data(), data.size(), key.data());
  return result;
}

std::pair<Hash, Hash> hkdf(const Hash& chaining_key, ByteView input) {
  const Hash secret = hmac(chaining_key, input);
  const Hash first = hmac(secret, std::array<std::uint8_t, 1>{1});
  std::array<std::uint8_t, sizeof(Hash) + 1> block{};
  std::ranges::copy(first, block.begin());
  block.back() = 2;
  return {first, hmac(secret, block)};
}

}  // namespace

void encrypt(const Key& key, std::uint64_t nonce, ByteView associated, ByteView plain,
             Bytes& output) {
  const std::size_t start = output.size();
  output.resize(start + plain.size() + kTagSize);
  crypto_aead_chacha20poly1305_ietf_encrypt(&output[start], nullptr, plain.data(), plain.size(),
                                            associated.data(), associated.size(), nullptr,
                                            nonce_bytes(nonce).data(), key.data());
}

bool decrypt(const Key& key, std::uint64_t nonce, ByteView associated, ByteView sealed,
             Bytes& output) {
  if (sealed.size() < kTagSize) return false;
  const std::size_t start = output.size();
  output.resize(start + sealed.size());
  const bool genuine =
      crypto_aead_chacha20poly1305_ietf_decrypt(&output[start], nullptr, nullptr, sealed.data(),
                                                sealed.size(), associated.data(), associated.size(),
                                                nonce_bytes(nonce).data(), key.data()) == 0;
  output.resize(genuine ? output.size() - kTagSize : start);
  return genuine;
}

Handshake::Handshake(bool initiator, ByteView prologue, const Identity& identity,
                     const Identity& ephemeral)
    : initiator_(initiator), identity_(identity), ephemeral_(ephemeral) {
  std::ranges::copy(bytes_of(kProtocolName), hash_.begin());
  chaining_key_ = hash_;
  mix_hash(prologue);
}

Handshake::~Handshake() {
  for (Key* secret : {&identity_.secret, &ephemeral_.secret, &chaining_key_, &key_}) {
    sodium_memzero(secret->data(), secret->size());
  }
}

std::optional<Bytes> Handshake::write(ByteView payload) {
  const int index = messages_done_++;
  if (index > 2 || initiator_ != (index != 1)) return std::nullopt;
  Bytes message;
  if (index < 2) {
    append(message, ephemeral_.public_key);
    mix_hash(ephemeral_.public_key);
  }
  if (index == 1 && !mix_agreement(ephemeral_, remote_ephemeral_)) return std::nullopt;
  if (index > 0) {
    encrypt_and_hash(identity_.public_key, message);
    if (!mix_agreement(identity_, remote_ephemeral_)) return std::nullopt;
  }
  encrypt_and_hash(payload, message);
  return message;
}

std::optional<Bytes> Handshake::read(ByteView message) {
  const int index = messages_done_++;
  if (index > 2 || initiator_ != (index == 1)) return std::nullopt;
  if (index < 2 && !read_ephemeral(message)) return std::nullopt;
  if (index == 1 && !mix_agreement(ephemeral_, remote_ephemeral_)) return std::nullopt;
  if (index > 0 && !(read_static(message) && mix_agreement(ephemeral_, remote_key_))) {
    return std::nullopt;
  }
  return decrypt_and_hash(message);
}

SessionKeys Handshake::split() const {
  const auto [from_initiator, from_responder] = hkdf(chaining_key_, {});
  if (initiator_) return {from_initiator, from_responder};
  return {from_responder, from_initiator};
}

bool Handshake::read_ephemeral(ByteView& message) {
  if (message.size() < sizeof(PublicKey)) return false;
  std::ranges::copy(message.first(sizeof(PublicKey)), remote_ephemeral_.begin());
  message = message.subspan(sizeof(PublicKey));
  mix_hash(remote_ephemeral_);
  return true;
}

bool Handshake::read_static(ByteView& message) {
  constexpr std::size_t kSize = sizeof(PublicKey) + kTagSize;
  if (message.size() < kSize) return false;
  const std::optional<Bytes> key = decrypt_and_hash(message.first(kSize));
  if (key) std::ranges::copy(*key, remote_key_.begin());
  message = message.subspan(kSize);
  return key.has_value();
}

void Handshake::mix_hash(ByteView data) {
  Bytes joined(hash_.begin(), hash_.end());
  append(joined, data);
  crypto_hash_sha256(hash_.data(), joined.data(), joined.size());
}

// Fails for a point of low order, with which the result would not depend on our secret.
bool Handshake::mix_agreement(const Identity& ours, const PublicKey& theirs) {
  Key shared{};
  if (crypto_scalarmult(shared.data(), ours.secret.data(), theirs.data()) != 0) return false;
  std::tie(chaining_key_, key_) = hkdf(chaining_key_, shared);
  sodium_memzero(shared.data(), shared.size());
  has_key_ = true;
  nonce_ = 0;
  return true;
}

void Handshake::encrypt_and_hash(ByteView plain, Bytes& output) {
  const std::size_t start = output.size();
  if (has_key_) {
    encrypt(key_, nonce_++, hash_, plain, output);
  } else {
    append(output, plain);
  }
  mix_hash(ByteView(output).subspan(start));
}

std::optional<Bytes> Handshake::decrypt_and_hash(ByteView sealed) {
  Bytes plain;
  if (!has_key_) {
    append(plain, sealed);
  } else if (!decrypt(key_, nonce_++, hash_, sealed, plain)) {
    return std::nullopt;
  }
  mix_hash(sealed);
  return plain;
}

}  // namespace switchback::noise
