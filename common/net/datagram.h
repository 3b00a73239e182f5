// The timing and the size check that the real and the in-memory transports share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>

#include "common/net/transport.h"

namespace switchback {

// Seconds between a client's attempts to reach a server.
inline constexpr double kConnectRetryInterval = 0.1;

// The wait before a retransmission doubles up to this, in seconds. Unchecked doubling would stall
// a channel for half a minute on a link that loses a quarter of its datagrams.
//
// A join is some seven round trips of small messages, each of which waits for the last. So until a
// peer has sent its first kState message, they are repeated without waiting to learn of a loss, as
// often as a slow link can carry.
constexpr double longest_retry_wait(double rtt, bool joining, std::size_t bytes_in_transit) {
  constexpr double kRepeatedBytesPerSecond = 8000;
  const double usual = std::max(1.0, 2 * rtt);
  if (!joining) return usual;
  return std::clamp(static_cast<double>(bytes_in_transit) / kRepeatedBytesPerSecond,
                    kConnectRetryInterval, usual);
}

inline void check_message_size(std::size_t size, Channel channel, bool from_server) {
  const bool may_split = from_server && channel != Channel::kState;
  // The margin leaves a layer above room for its own header.
  if (size > (may_split ? kMaxReliableSize + 64 : kMaxUnsplitSize)) {
    throw std::length_error("a message is too long for its channel");
  }
}

}  // namespace switchback
