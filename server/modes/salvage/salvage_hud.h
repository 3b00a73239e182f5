// Shows salvage to clients, as game values.
#pragma once

#include "server/modes/rounds.h"
#include "server/modes/salvage/salvage_round.h"

namespace switchback {

// `round` is null while the mode waits for a crew.
void show_salvage(const ModeContext& context, const Rounds& rounds, const SalvagePlan& plan,
                  const SalvageRound* round, const CrewRoster& roster);

}  // namespace switchback
