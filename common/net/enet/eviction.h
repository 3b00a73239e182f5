// Which connection is dropped when a server has no slot free.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace switchback {

// A connection that is half open, in its handshake, yet to say hello, or closing.
struct EvictionCandidate {
  std::uint32_t host = 0;
  double since = 0;
  std::size_t slot = 0;
};

// The slot of the oldest one from the /24 network that has the most, so that a flood pushes out its
// own connections before anyone else's. It reorders `candidates`.
std::optional<std::size_t> choose_to_evict(std::span<EvictionCandidate> candidates);

}  // namespace switchback
