// Which of the ticks between two snapshots serves each client of a crowd. Neighbors see the same
// vehicles, so if they share a tick, that tick codes only the vehicles of their part of the level.
#pragma once

#include <cstddef>
#include <span>

#include "common/core/vec.h"

namespace switchback {

// With fewer clients, most see the same vehicles in any case.
inline constexpr std::size_t kLeastCrowd = 128;

struct PlacedPhase {
  Vec2 at;
  int* phase = nullptr;  // ticks by which the client's turn is ahead
};

// Cuts the crowd into strips of equal numbers, across its longer side, with a phase for each. It
// reorders the clients.
void assign_phases_by_place(std::span<PlacedPhase> clients, int tick_rate, int snapshot_rate);

}  // namespace switchback
