// Solves an island that has joints, with Bullet's solver.
#pragma once

#include <span>

#include "common/sim/collision/contact_manifold.h"
#include "common/sim/solver/solver_settings.h"

namespace switchback {

// As `ContactSolver::solve`. `error_reduction` is the share of an overlap that one tick removes.
void solve_with_bullet(std::span<ContactManifold* const> manifolds,
                       std::span<const ContactPoint> points, std::span<SimBody> sim_bodies,
                       const SolverSettings& settings, double error_reduction, double dt);

}  // namespace switchback
