// What the replay viewer says of a recording.
#pragma once

#include <string>
#include <vector>

#include "client/desktop/replay/replay_player.h"
#include "client/desktop/text/catalog.h"

namespace switchback::desktop {

// From the recording's start, such as "1:02.35" or "1:00:02".
std::string clock_text(const Recording& recording, Tick tick, bool hundredths = true);
// Its first driver's name and its model's, or that and its id.
std::string vehicle_title(const Catalog& catalog, const ShownTick& shown, VehicleId id);
// A sentence for each thing that is known so far to be wrong with the file.
std::vector<std::string> recording_warnings(const Catalog& catalog,
                                            const ReplayPlayer& replay_player);

}  // namespace switchback::desktop
