#include "common/net/encryption/message_cipher.h"

#include <sodium/utils.h>

namespace switchback {
namespace {

// At a million messages a second, a counter would reach the channel's bits in 2,000 years.
std::uint64_t nonce_of(Channel channel, std::uint64_t counter) {
  return (static_cast<std::uint64_t>(channel) << 56) | counter;
}

// The counter nearest to `expected` that has these low bytes.
std::uint64_t counter_of(ByteView low_bytes, std::uint64_t expected) {
  std::uint64_t low = 0;
  for (std::size_t i = 0; i < low_bytes.size(); ++i) low |= std::uint64_t{low_bytes[i]} << (8 * i);
  const std::size_t unused = 64 - 8 * low_bytes.size();
  const std::int64_t ahead = static_cast<std::int64_t>((low - expected) << unused) >> unused;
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
  output.resize(counter_size(channel));
  for (std::size_t i = 0; i < output.size(); ++i)
    output[i] = static_cast<std::uint8_t>(counter >> (8 * i));
  noise::encrypt(keys_.send, nonce_of(channel, counter), {}, plain, output);
}

bool MessageCipher::open(Channel channel, ByteView sealed, Bytes& output) {
  output.clear();
  if (sealed.size() < cipher_overhead(channel)) return false;
  std::uint64_t& expected = next_expected_[static_cast<std::size_t>(channel)];
  const std::uint64_t counter = counter_of(sealed.first(counter_size(channel)), expected);
  if (!is_fresh(channel, counter) ||
      !noise::decrypt(keys_.receive, nonce_of(channel, counter), {},
                      sealed.subspan(counter_size(channel)), output)) {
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
