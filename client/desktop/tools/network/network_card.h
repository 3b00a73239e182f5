// The overlay that shows the network at work.
#pragma once

#include "client/replica/settings.h"
#include "client/replica/view.h"

namespace switchback::desktop::ui {

// Of the followed vehicle. Unlike the replica's counts, these rise while ghosts are drawn too.
using BandCounts = std::array<std::uint64_t, 3>;

void draw_network_card(const ReplicaStatistics& statistics, const CorrectionSettings& correction,
                       const BandCounts& counts);

}  // namespace switchback::desktop::ui
