// The timing and the size check that the real and the in-memory transports share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>

#include "common/net/transport.h"

namespace switchback {

// Seconds between a client's attempts to reach a server.
inline constexpr double kConnectRetryInterval = 0.1;

// Seconds between pings, which keep the measure of the round trip fresh for retransmissions.
inline constexpr double kPingInterval = 2;

// The wait before a retransmission doubles up to this, in seconds. Unchecked doubling would stall
// a channel for half a minute on a link that loses a quarter of its datagrams.
//
// A join is some seven round trips of small messages, each of which waits for the last, and a
// download that waits for its last piece. So until a peer has sent its first kState message, a
// little data is repeated without waiting to learn of a loss.
constexpr double longest_retry_wait(double rtt, bool joining, std::size_t bytes_in_transit) {
  constexpr double kRepeatedBytesPerSecond = 32'000;
  constexpr std::size_t kMaxRepeatedBytes = 16'384;  // more would crowd a slow link
  if (!joining || bytes_in_transit > kMaxRepeatedBytes) return std::max(1.0, 2 * rtt);
  return std::clamp(static_cast<double>(bytes_in_transit) / kRepeatedBytesPerSecond,
                    kConnectRetryInterval, std::max(0.5, 1.25 * rtt));
}

inline void check_message_size(std::size_t size, Channel channel, bool from_server) {
  const bool may_split = from_server && channel != Channel::kState;
  // The margin leaves a layer above room for its own header.
  if (size > (may_split ? kMaxReliableSize + 64 : kMaxUnsplitSize)) {
    throw std::length_error("a message is too long for its channel");
  }
}

}  // namespace switchback
