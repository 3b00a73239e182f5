// What the replay viewer says of a recording.
#pragma once

#include <string>
#include <vector>

#include "client/desktop/replay/reel.h"
#include "client/desktop/text/catalog.h"

namespace switchback::desktop {

// From the recording's start, such as "1:02.35" or "1:00:02".
std::string clock_text(const Recording& recording, Tick tick, bool hundredths = true);
// Its first driver's name and its model's, or that and its id.
std::string vehicle_title(const Catalog& words, const ShownTick& shown, VehicleId id);
// A sentence for each thing that is known so far to be amiss.
std::vector<std::string> flaws_of(const Catalog& words, const Reel& reel);

}  // namespace switchback::desktop
