// Seals and opens the messages of one connection. A sealed message is the low bits of its
// channel's counter, the ciphertext and a tag; the nonce is the channel and the whole counter.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>

#include "common/net/encryption/noise.h"
#include "common/net/transport.h"

namespace switchback {

// Bytes of the counter. Sixteen bits span more kState messages than can be lost before a timeout.
// The reliable channels are the same in every version, so that any peer can be told that it
// differs.
constexpr std::size_t counter_size(Channel channel) { return channel == Channel::kState ? 2 : 4; }
constexpr std::size_t cipher_overhead(Channel channel) {
  return counter_size(channel) + noise::kTagSize;
}
inline constexpr std::size_t kMaxCipherOverhead = cipher_overhead(Channel::kMessages);
// A kState message is refused once one this far after it has been opened.
inline constexpr std::size_t kReplayWindow = 1024;

class MessageCipher {
 public:
  explicit MessageCipher(const noise::SessionKeys& keys, std::uint64_t first_counter = 0);
  MessageCipher(const MessageCipher&) = delete;
  MessageCipher& operator=(const MessageCipher&) = delete;
  ~MessageCipher();

  // Both replace `output`.
  void seal(Channel channel, ByteView plain, Bytes& output);
  // False for a message that is forged, from another channel or a repeat, and on a reliable
  // channel for any but the next. That changes nothing.
  bool open(Channel channel, ByteView sealed, Bytes& output);

 private:
  bool is_fresh(Channel channel, std::uint64_t counter) const;

  noise::SessionKeys keys_;
  std::array<std::uint64_t, kChannelCount> next_to_send_{};
  std::array<std::uint64_t, kChannelCount> next_expected_{};
  std::bitset<kReplayWindow> seen_;  // bit i is the kState counter i before the newest
};

}  // namespace switchback
