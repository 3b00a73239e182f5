// Noise_XX_25519_ChaChaPoly_SHA256, as in revision 34 of the Noise Protocol Framework:
//
//   -> e
//   <- e, ee, s, es
//   -> s, se
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "common/core/bytes.h"
#include "common/net/encryption/identity.h"

namespace switchback::noise {

using Key = std::array<std::uint8_t, 32>;
using Hash = std::array<std::uint8_t, 32>;
inline constexpr std::size_t kTagSize = 16;

// These append to `output`. A `decrypt` that fails appends nothing.
void encrypt(const Key& key, std::uint64_t nonce, ByteView associated, ByteView plain,
             Bytes& output);
bool decrypt(const Key& key, std::uint64_t nonce, ByteView associated, ByteView sealed,
             Bytes& output);

struct SessionKeys {
  Key send{};
  Key receive{};
};

// The two sides call `write` and `read` in turn, three times in all, and the initiator writes
// first. After either gives nothing, the handshake has failed and is of no more use.
class Handshake {
 public:
  Handshake(bool initiator, ByteView prologue, const Identity& identity, const Identity& ephemeral);
  Handshake(const Handshake&) = delete;
  Handshake& operator=(const Handshake&) = delete;
  ~Handshake();

  std::optional<Bytes> write(ByteView payload);
  // Returns the payload.
  std::optional<Bytes> read(ByteView message);

  int messages_done() const { return messages_done_; }
  // Of everything so far, and so unique to this session.
  const Hash& hash() const { return hash_; }
  // Proved once the message that carries it has been read.
  const PublicKey& remote_key() const { return remote_key_; }
  // After the third message.
  SessionKeys split() const;

 private:
  void mix_hash(ByteView data);
  bool mix_agreement(const Identity& ours, const PublicKey& theirs);
  void encrypt_and_hash(ByteView plain, Bytes& output);
  std::optional<Bytes> decrypt_and_hash(ByteView sealed);
  bool read_ephemeral(ByteView& message);
  bool read_static(ByteView& message);

  bool initiator_;
  Identity identity_;
  Identity ephemeral_;
  PublicKey remote_key_{};
  PublicKey remote_ephemeral_{};
  Hash hash_{};
  Hash chaining_key_{};
  Key key_{};
  bool has_key_ = false;
  std::uint64_t nonce_ = 0;
  int messages_done_ = 0;
};

}  // namespace switchback::noise
