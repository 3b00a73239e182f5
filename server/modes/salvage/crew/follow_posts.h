// The places around a player from which a teammate can keep up with it.
#pragma once

#include <vector>

#include "server/modes/salvage/tactics/posts.h"

namespace switchback {

inline constexpr double kForwardProjection = 10;  // m

// Whether a vehicle can drive straight from the player to a place, from there to its forward
// projection, and from that back to the player. `forward` is a unit vector.
bool passes_line_checks(NavMesh& mesh, const Vec3& player, Vec2 forward, Vec2 place);
// Those that pass, beside and behind the player, from `radius` outward.
std::vector<Post> follow_posts_around(NavMesh& mesh, const Vec3& player, Vec2 forward, double radius);

}  // namespace switchback
