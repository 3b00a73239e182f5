// The "Dash" datagram of Forza Motorsport 7's Data Out, which dashboards and motion rigs read.
#pragma once

#include <cstddef>

#include "client/desktop/rig/race_progress.h"
#include "client/replica/view.h"
#include "common/core/bytes.h"

namespace switchback::desktop {

inline constexpr std::size_t kDashPacketSize = 311;

Bytes dash_packet(const World& world, const ShownVehicle& vehicle, Tick tick,
                  const RaceProgress& progress);
// All zeros, which says that no race is on and brings a rig to rest.
inline Bytes idle_dash_packet() { return Bytes(kDashPacketSize); }

}  // namespace switchback::desktop
