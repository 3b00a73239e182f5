// Driving a vehicle that is damaged, stunned, held or wrecked.
#pragma once

#include "common/sim/driving.h"

namespace switchback {

// In place of `drive_vehicle`, for a vehicle that has a condition. Ends it once it has worn off.
void drive_afflicted(const Stage& stage, Actor& actor, std::span<const Actor* const> neighbors,
                     double dt, std::vector<Reaction>& reactions, Telemetry* telemetry = nullptr);

}  // namespace switchback
