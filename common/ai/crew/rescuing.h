// Goes to a wreck to revive it, and throws a repair pack ahead if it can.
#pragma once

#include <optional>

#include "common/ai/crew/briefing.h"
#include "common/ai/tactics/wheelman.h"

namespace switchback {

inline constexpr double kThrowingSpeed = 18;  // m/s
inline constexpr double kHelpingGap = 5;      // m between a helper and a wreck, at most

// Where a pack leaves a vehicle.
Vec3 throwing_point(const World& world, const VehicleState& thrower);
// The angle above the horizon of an arc that is clear of the level. The high one comes first, since
// it lands more softly.
std::optional<double> clear_throw(const World& world, const Vec3& from, const Vec3& to);

// The briefing has a wreck. A throw is the trigger, with the aim taken from the heading and the
// horizon.
Input rescue(Theater& theater, const VehicleState& own, const Briefing& briefing,
             Wheelman& wheelman);

}  // namespace switchback
