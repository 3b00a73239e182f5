#include "common/net/encryption/message_cipher.h"

#include <sodium/utils.h>

namespace switchback {
namespace {

// At a million messages a second, a counter would reach the channel's bits in 2,000 years.
std::uint64_t nonce_of(Channel channel, std::uint64_t counter) {
  return (static_cast<std::uint64_t>(channel) << 56) | counter;
}

// The counter nearest to `expected` that has the low bits with which the message starts.
std::uint64_t counter_of(ByteView sealed, std::uint64_t expected) {
  std::uint32_t low = 0;
  for (std::size_t i = 0; i < 4; ++i) low |= std::uint32_t{sealed[i]} << (8 * i);
  const std::int64_t ahead = static_cast<std::int32_t>(low - static_cast<std::uint32_t>(expected));
  return expected + static_cast<std::uint64_t>(ahead);
}

}  // namespace

MessageCipher::MessageCipher(const noise::SessionKeys& keys, std::uint64_t first_counter)
    : keys_(keys) {
  next_to_send_.fill(first_counter);
  next_expected_.fill(first_counter);
}

MessageCipher::~MessageCipher() { sodium_memzero(&keys_, sizeof keys_); }

void MessageCipher::seal(Channel channel, ByteView plain, Bytes& output) {
  const std::uint64_t counter = next_to_send_[static_cast<std::size_t>(channel)]++;
  output.resize(4);
  for (std::size_t i = 0; i < 4; ++i) output[i] = static_cast<std::uint8_t>(counter >> (8 * i));
  noise::encrypt(keys_.send, nonce_of(channel, counter), {}, plain, output);
}

bool MessageCipher::open(Channel channel, ByteView sealed, Bytes& output) {
  output.clear();
  if (sealed.size() < kCipherOverhead) return false;
  std::uint64_t& expected = next_expected_[static_cast<std::size_t>(channel)];
  const std::uint64_t counter = counter_of(sealed, expected);
  if (!is_fresh(channel, counter) ||
      !noise::decrypt(keys_.receive, nonce_of(channel, counter), {}, sealed.subspan(4), output)) {
    return false;
  }
  if (counter >= expected) {
    if (channel == Channel::kState) seen_ <<= counter + 1 - expected;
    expected = counter + 1;
  }
  if (channel == Channel::kState) seen_.set(expected - 1 - counter);
  return true;
}

bool MessageCipher::is_fresh(Channel channel, std::uint64_t counter) const {
  const std::uint64_t expected = next_expected_[static_cast<std::size_t>(channel)];
  if (channel != Channel::kState) return counter == expected;
  if (counter >= expected) return counter >> 56 == 0;
  const std::uint64_t age = expected - 1 - counter;
  return age < kReplayWindow && !seen_[age];
}

}  // namespace switchback
