#include "common/net/enet/eviction.h"

#include <algorithm>
#include <utility>

namespace switchback {
namespace {

std::uint32_t network_of(const EvictionCandidate& connection) { return connection.host >> 8; }

}  // namespace

std::optional<std::size_t> choose_to_evict(std::span<EvictionCandidate> candidates) {
  std::ranges::sort(candidates, {}, [](const EvictionCandidate& each) {
    return std::pair(network_of(each), each.since);
  });
  const EvictionCandidate* chosen = nullptr;
  std::ptrdiff_t most = 0;
  for (auto oldest = candidates.begin(); oldest != candidates.end();) {
    const auto next =
        std::ranges::upper_bound(oldest, candidates.end(), network_of(*oldest), {}, network_of);
    const std::ptrdiff_t count = next - oldest;
    if (chosen == nullptr || count > most || (count == most && oldest->since < chosen->since)) {
      chosen = &*oldest;
      most = count;
    }
    oldest = next;
  }
  return chosen != nullptr ? std::optional(chosen->slot) : std::nullopt;
}

}  // namespace switchback
