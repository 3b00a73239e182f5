#include "server/authority/replication/snapshot_phases.h"

#include <algorithm>
#include <numeric>

#include "common/core/box.h"

namespace switchback {

void assign_phases_by_place(std::span<PlacedPhase> clients, int tick_rate, int snapshot_rate) {
  Box bounds;
  for (const PlacedPhase& client : clients) bounds = bounds.with(Vec3{client.at.x, client.at.y, 0});
  // The bias keeps a square crowd from changing sides each time.
  const bool is_wide = 1.25 * bounds.half_size().x >= bounds.half_size().y;
  std::ranges::sort(clients, {},
                    [&](const PlacedPhase& each) { return is_wide ? each.at.x : each.at.y; });
  // After so many ticks the pattern of turns repeats.
  const auto period = static_cast<std::size_t>(tick_rate / std::gcd(tick_rate, snapshot_rate));
  for (std::size_t i = 0; i < clients.size(); ++i)
    *clients[i].phase = static_cast<int>(i * period / clients.size());
}

}  // namespace switchback
