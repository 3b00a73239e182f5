// Bullet's solver, with its passes over contact rows in vector instructions. Bullet makes the rows,
// decides when to stop, and runs any island that has a joint by itself.
#pragma once

#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>

namespace switchback {

class VectorizedBulletSolver : public btSequentialImpulseConstraintSolver {
 protected:
  btScalar solveSingleIteration(int iteration, btCollisionObject** bodies, int body_count,
                                btPersistentManifold** manifolds, int manifold_count,
                                btTypedConstraint** joints, int joint_count,
                                const btContactSolverInfo& settings, btIDebugDraw* drawer) override;
};

}  // namespace switchback
