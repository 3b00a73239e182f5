// Tells whether two builds step to the same bits.
#pragma once

#include <cstdint>

namespace switchback {

// Rises whenever the same state and inputs would step to different bits.
inline constexpr int kPhysicsVersion = 4;
inline constexpr int kPhysicsVersionRange = 256;

// What this build tells its peers, and writes in recordings. The first call steps a small scene. If
// that gives other bits than it should, as with a Bullet that fuses multiply and add, it logs a
// warning, and the answer gains a multiple of the range that depends on those bits.
std::uint16_t physics_version();

}  // namespace switchback
