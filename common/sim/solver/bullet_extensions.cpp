#include "common/sim/solver/bullet_extensions.h"

#include <algorithm>

#include "common/core/quad.h"
#include "common/core/vectorized.h"

namespace switchback {
namespace {

// Bullet pads a vector to four numbers, of which the last is 0.
Quad quad_of(const btVector3& v) { return Quad::load(v.m_floats); }

void add_to(btVector3& v, const Quad& change) {
  const Quad sum = quad_of(v) + change;
  std::memcpy(v.m_floats, &sum.raw, sizeof(sum.raw));
}

// Moves the row's impulse toward what its two bodies need, and returns the change in their speed.
double solve_row(btSolverConstraint& row, btSolverBody* bodies, double min, double max) {
  btSolverBody& a = bodies[row.m_solverBodyIdA];
  btSolverBody& b = bodies[row.m_solverBodyIdB];
  const Quad toward_a = quad_of(row.m_contactNormal1);
  const Quad toward_b = quad_of(row.m_contactNormal2);
  const double speed =
      sum_lanes((toward_a * quad_of(a.m_deltaLinearVelocity) +
                 quad_of(row.m_relpos1CrossNormal) * quad_of(a.m_deltaAngularVelocity)) +
                (toward_b * quad_of(b.m_deltaLinearVelocity) +
                 quad_of(row.m_relpos2CrossNormal) * quad_of(b.m_deltaAngularVelocity)));
  const double before = row.m_appliedImpulse;
  const double after = std::clamp(before + row.m_rhs - speed * row.m_jacDiagABInv, min, max);
  const double change = after - before;
  if (change == 0) return 0;
  row.m_appliedImpulse = after;
  add_to(a.m_deltaLinearVelocity, toward_a * quad_of(a.m_invMass) * change);
  add_to(a.m_deltaAngularVelocity, quad_of(row.m_angularComponentA) * change);
  add_to(b.m_deltaLinearVelocity, toward_b * quad_of(b.m_invMass) * change);
  add_to(b.m_deltaAngularVelocity, quad_of(row.m_angularComponentB) * change);
  return std::abs(change) / row.m_jacDiagABInv;
}

}  // namespace

btScalar VectorizedBulletSolver::solveSingleIteration(
    int iteration, btCollisionObject** bodies, int body_count, btPersistentManifold** manifolds,
    int manifold_count, btTypedConstraint** joints, int joint_count,
    const btContactSolverInfo& settings, btIDebugDraw* drawer) {
  if (joint_count > 0) {
    return btSequentialImpulseConstraintSolver::solveSingleIteration(
        iteration, bodies, body_count, manifolds, manifold_count, joints, joint_count, settings,
        drawer);
  }
  double largest = 0;
  vectorized([&] {
    btSolverBody* solved = &m_tmpSolverBodyPool[0];
    btConstraintArray& normals = m_tmpSolverContactConstraintPool;
    double residual = 0;
    for (int i = 0; i < normals.size(); ++i) {
      residual = std::max(residual, solve_row(normals[i], solved, 0, BT_LARGE_FLOAT));
    }
    // Each has two rows of friction.
    for (int i = 0; i < normals.size(); ++i) {
      if (normals[i].m_appliedImpulse <= 0) continue;
      const double limit = normals[i].m_friction * normals[i].m_appliedImpulse;
      for (const int row : {normals[i].m_frictionIndex, normals[i].m_frictionIndex + 1}) {
        residual = std::max(residual, solve_row(m_tmpSolverContactFrictionConstraintPool[row],
                                                solved, -limit, limit));
      }
    }
    largest = residual;
  });
  return largest * largest;
}

}  // namespace switchback
