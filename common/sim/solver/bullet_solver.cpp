#include "common/sim/solver/bullet_solver.h"

#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>
#include <BulletDynamics/ConstraintSolver/btPoint2PointConstraint.h>
#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <deque>
#include <vector>

#include "common/core/scalar.h"
#include "common/sim/collision/bullet_math.h"
#include "common/sim/solver/bullet_joint.h"

namespace switchback {
namespace {

btContactSolverInfo bullet_settings(const SolverSettings& limits, double error_reduction,
                                    double dt) {
  btContactSolverInfo settings;
  settings.m_timeStep = dt;
  settings.m_numIterations = limits.iterations;
  settings.m_leastSquaresResidualThreshold = square(limits.settled_speed);
  // Only with warm starting does Bullet report impulses. Ours all start from 0.
  settings.m_solverMode = SOLVER_USE_2_FRICTION_DIRECTIONS | SOLVER_USE_WARMSTARTING;
  // Overlaps are undone by moving the bodies, which unlike a velocity adds no energy.
  settings.m_splitImpulsePenetrationThreshold = 0;
  settings.m_linearSlop = kAllowedOverlap;
  settings.m_erp2 = error_reduction;
  return settings;
}

// Objects that are reused from tick to tick, and never move in memory.
template <class T>
class Pool {
 public:
  template <class... Arguments>
  T& take(const Arguments&... arguments) {
    if (used_ == items_.size()) items_.emplace_back(arguments...);
    return items_[used_++];
  }
  void release_all() { used_ = 0; }

 private:
  std::deque<T> items_;
  std::size_t used_ = 0;
};

class BulletIslandSolver : private btSequentialImpulseConstraintSolver {
 public:
  void solve(std::span<ContactManifold* const> manifolds, std::span<const ContactPoint> points,
             std::span<SimBody> sim_bodies, const btContactSolverInfo& settings) {
    body_of_.resize(sim_bodies.size());
    sim_bodies_ = sim_bodies;
    origin_ = manifolds.front()->first->frame.origin;
    ball_joints_.reserve(manifolds.size());  // so that none moves
    row_joints_.reserve(manifolds.size());
    for (const ContactManifold* manifold : manifolds) {
      if (manifold->type == ConstraintType::kBallJoint) {
        add_ball_joint(*manifold, points[manifold->first_point]);
      } else if (manifold->joint != nullptr) {
        btRigidBody& first = body_for(*manifold->first);
        joints_.push_back(
            &row_joints_.emplace_back(first, body_for(*manifold->second), *manifold->joint));
      } else {
        add(*manifold, points);
      }
    }
    solveGroup(bodies_.data(), static_cast<int>(bodies_.size()), bullet_manifolds_.data(),
               static_cast<int>(bullet_manifolds_.size()), joints_.data(),
               static_cast<int>(joints_.size()), settings, nullptr, nullptr);

    std::size_t next_bullet_manifold = 0;
    std::size_t next_ball_joint = 0;
    for (ContactManifold* manifold : manifolds) {
      if (manifold->type == ConstraintType::kBallJoint) {
        manifold->joint_force +=
            from_bullet(ball_joints_[next_ball_joint++].getJointFeedback()->m_appliedForceBodyA);
      } else {
        read(*manifold, points, next_bullet_manifold);
      }
    }
    for (SimBody* sim_body : members_) {
      btRigidBody*& body = body_of(*sim_body);
      sim_body->motion().velocity = from_bullet(body->getLinearVelocity());
      sim_body->motion().angular_velocity = from_bullet(body->getAngularVelocity());
      body = nullptr;
    }
    members_.clear();
    bodies_.clear();
    bullet_manifolds_.clear();
    joints_.clear();
    ball_joints_.clear();
    row_joints_.clear();
    body_pool_.release_all();
    manifold_pool_.release_all();
    feedback_pool_.release_all();
  }

 private:
  btRigidBody*& body_of(const SimBody& sim_body) {
    return body_of_[static_cast<std::size_t>(&sim_body - sim_bodies_.data())];
  }

  // A mass of 0 makes it immovable.
  btRigidBody& make_body(double mass, const Vec3& inertia, const Frame& frame, const Vec3& velocity,
                         const Vec3& spin) {
    btRigidBody& body = body_pool_.take(0.0, nullptr, nullptr);
    body.setFlags(0);  // the gyroscopic force is already applied
    body.setCollisionFlags(mass > 0 ? 0 : btCollisionObject::CF_KINEMATIC_OBJECT);
    body.setMassProps(mass, to_bullet(inertia));
    body.setCenterOfMassTransform(to_bullet(Frame{frame.origin - origin_, frame.axes}));
    body.setLinearVelocity(to_bullet(velocity));
    body.setAngularVelocity(to_bullet(spin));
    bodies_.push_back(&body);
    return body;
  }

  btRigidBody& body_for(SimBody& sim_body) {
    btRigidBody*& body = body_of(sim_body);
    if (body == nullptr) {
      const BodyModel& model = sim_body.mass_properties();
      const BodyState& state = sim_body.motion();
      const double scale = model.inverse_mass == 0 ? 0 : sim_body.solver_mass / model.mass;
      body = &make_body(model.mass * scale, model.inertia * scale, sim_body.frame, state.velocity,
                        state.angular_velocity);
      members_.push_back(&sim_body);
    }
    return *body;
  }

  btRigidBody& other_side(const ContactManifold& manifold) {
    if (manifold.second != nullptr) return body_for(*manifold.second);
    if (manifold.mover == nullptr) return level_;
    const PlatformMotion& mover = *manifold.mover;
    return make_body(0, {}, mover.frame, mover.next_velocity, mover.spin);
  }

  void add_ball_joint(const ContactManifold& manifold, const ContactPoint& ends) {
    btPoint2PointConstraint& joint =
        ball_joints_.emplace_back(body_for(*manifold.first), body_for(*manifold.second),
                                  to_bullet(manifold.first->frame.to_local(ends.on_first)),
                                  to_bullet(manifold.second->frame.to_local(ends.on_second)));
    joint.setParam(BT_CONSTRAINT_ERP, 0);  // a gap is closed by moving, which adds no energy
    btJointFeedback& feedback = feedback_pool_.take();
    feedback.m_appliedForceBodyA = feedback.m_appliedForceBodyB = feedback.m_appliedTorqueBodyA =
        feedback.m_appliedTorqueBodyB = {0, 0, 0};
    joint.setJointFeedback(&feedback);
    joints_.push_back(&joint);
    manifold.first->outcome.stopped_hard = manifold.second->outcome.stopped_hard = true;
  }

  void add(const ContactManifold& manifold, std::span<const ContactPoint> points) {
    const btRigidBody& first = body_for(*manifold.first);
    const btRigidBody& second = other_side(manifold);
    for (std::uint32_t i = 0; i < manifold.point_count; ++i) {
      if (i % MANIFOLD_CACHE_SIZE == 0) {
        btPersistentManifold& bullet_manifold =
            manifold_pool_.take(&first, &second, 0, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
        bullet_manifold.setBodies(&first, &second);
        bullet_manifold.setNumContacts(0);
        bullet_manifolds_.push_back(&bullet_manifold);
      }
      const ContactPoint& from = points[manifold.first_point + i];
      btManifoldPoint point({0, 0, 0}, {0, 0, 0}, to_bullet(from.normal), from.gap);
      point.m_positionWorldOnA = to_bullet(from.on_first - origin_);
      point.m_positionWorldOnB = to_bullet(from.on_second - origin_);
      point.m_combinedFriction = manifold.friction;
      bullet_manifolds_.back()->addManifoldPoint(point, true);
    }
  }

  // While the bodies still have their velocities from before the solve.
  void read(ContactManifold& manifold, std::span<const ContactPoint> points,
            std::size_t& next_bullet_manifold) {
    const btPersistentManifold* bullet_manifold = nullptr;
    Impulses impulses{};
    for (std::uint32_t i = 0; i < manifold.point_count; ++i) {
      if (i % MANIFOLD_CACHE_SIZE == 0) bullet_manifold = bullet_manifolds_[next_bullet_manifold++];
      impulses[i] = bullet_manifold->getContactPoint(static_cast<int>(i % MANIFOLD_CACHE_SIZE))
                        .getAppliedImpulse();
    }
    manifold.record_impulses(points, impulses);
  }

  // Takes the pushes for ourselves: Bullet would apply them with libm's sine and cosine.
  btScalar solveGroupCacheFriendlyFinish(btCollisionObject** bodies, int count,
                                         const btContactSolverInfo& settings) override {
    for (SimBody* sim_body : members_) {
      btSolverBody& solved = m_tmpSolverBodyPool[body_of(*sim_body)->getCompanionId()];
      sim_body->push_out_move = from_bullet(solved.m_pushVelocity) * settings.m_timeStep;
      sim_body->push_out_turn = from_bullet(solved.m_turnVelocity) * (settings.m_timeStep / 2);
      solved.m_pushVelocity.setZero();
      solved.m_turnVelocity.setZero();
    }
    return btSequentialImpulseConstraintSolver::solveGroupCacheFriendlyFinish(bodies, count,
                                                                              settings);
  }

  std::span<SimBody> sim_bodies_;
  Vec3 origin_;
  btRigidBody level_{0, nullptr, nullptr};
  Pool<btRigidBody> body_pool_;
  Pool<btJointFeedback> feedback_pool_;
  Pool<btPersistentManifold> manifold_pool_;
  std::vector<btRigidBody*> body_of_;  // by index of SimBody
  std::vector<SimBody*> members_;
  std::vector<btCollisionObject*> bodies_;
  std::vector<btPersistentManifold*> bullet_manifolds_;
  std::vector<btPoint2PointConstraint> ball_joints_;
  std::vector<BulletJoint> row_joints_;
  std::vector<btTypedConstraint*> joints_;
};

}  // namespace

void solve_with_bullet(std::span<ContactManifold* const> manifolds,
                       std::span<const ContactPoint> points, std::span<SimBody> sim_bodies,
                       const SolverSettings& settings, double error_reduction, double dt) {
  thread_local BulletIslandSolver solver;
  solver.solve(manifolds, points, sim_bodies, bullet_settings(settings, error_reduction, dt));
}

}  // namespace switchback
