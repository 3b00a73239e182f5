// Shows where each patrol is that has noticed something, and how sure it is.
#pragma once

#include "client/desktop/ui/theme.h"
#include "client/desktop/vehicles/vehicle_visuals.h"
#include "proto/messages/salvage.h"

namespace switchback::desktop::ui {

// White, yellow and then orange.
ImU32 threat_ink(Alertness alertness);
// An arc toward each, around the middle of the screen, and a gauge over each that is in view.
// `from` is where the player is.
void draw_threats(const View& view, const VehicleVisuals& visuals,
                  std::span<const PatrolStatus> patrols, Vec2 from);

}  // namespace switchback::desktop::ui
