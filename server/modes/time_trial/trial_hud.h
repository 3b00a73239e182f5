// Shows a time trial to clients, as game values.
#pragma once

#include <map>

#include "server/modes/time_trial/trial_run.h"
#include "server/modes/time_trial/trial_targets.h"

namespace switchback {

// For an opponent too, who is not told of the server's.
TrialBests bests_of(const TrialRun& run, const TrialTargets& targets);

// A vehicle's card, banner, gates and ghosts.
void show_trial_run(const ModeContext& context, const TrialRun& run, const TrialTargets& targets);
// The drivers, by their best laps. One who is alone needs no table.
void show_trial_table(const ModeContext& context, const std::map<VehicleId, TrialRun>& runs,
                      const TrialTargets& targets);

}  // namespace switchback
