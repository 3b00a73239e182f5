#include "common/sim/contact_solver.h"

#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>
#include <BulletDynamics/ConstraintSolver/btPoint2PointConstraint.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include "common/core/scalar.h"
#include "common/core/workers.h"
#include "common/sim/bullet_math.h"
#include "common/sim/groups.h"
#include "common/sim/pile_solver.h"
#include "common/sim/resting.h"
#include "common/sim/row_joint.h"
#include "common/sim/row_solver.h"

namespace switchback {
namespace {

constexpr int kMostIterations = 40;
constexpr double kSettledSpeed = 2e-4;  // m/s of change at which an island's iterations stop
constexpr double kOverlapTime = 0.08;   // s in which a deeper one is pushed out

// With no warm start, a stack needs this many times the iterations and the precision to stand
// still.
constexpr double kRestingSpeed = 0.05;  // m/s
constexpr int kRestingEffort = 10;

// With fewer, most of a `PileSolver`'s lanes would be empty.
constexpr std::size_t kTouchesInAPile = 32;

SolverEffort effort_for(std::span<Touch* const> touches, double dt) {
  const auto is_still = [](const Actor* actor) {
    return actor == nullptr || length(actor->start_velocity) < kRestingSpeed;
  };
  const bool resting =
      std::ranges::any_of(touches, [](const Touch* touch) { return touch->second != nullptr; }) &&
      std::ranges::all_of(touches, [&](const Touch* touch) {
        return is_still(touch->first) && is_still(touch->second);
      });
  const int factor = resting ? kRestingEffort : 1;
  return {factor * kMostIterations, kSettledSpeed / factor, std::min(dt / kOverlapTime, 0.5)};
}

btContactSolverInfo solver_settings(const SolverEffort& effort, double dt) {
  btContactSolverInfo settings;
  settings.m_timeStep = dt;
  settings.m_numIterations = effort.iterations;
  settings.m_leastSquaresResidualThreshold = square(effort.settled_speed);
  // Only with warm starting does Bullet report impulses. Ours all start from 0.
  settings.m_solverMode = SOLVER_USE_2_FRICTION_DIRECTIONS | SOLVER_USE_WARMSTARTING;
  // Overlaps are undone by moving the bodies, which unlike a velocity adds no energy.
  settings.m_splitImpulsePenetrationThreshold = 0;
  settings.m_linearSlop = kAllowedOverlap;
  settings.m_erp2 = effort.push_share;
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

}  // namespace

class ContactSolver::Island : private RowSolver {
 public:
  void solve(std::span<Touch* const> touches, std::span<const ContactPoint> points,
             std::span<Actor> actors, double dt) {
    if (touches.size() == 1 && hold_still(*touches.front(), points)) return;
    const SolverEffort effort = effort_for(touches, dt);
    const auto needs_bullet = [](const Touch* touch) {
      return touch->link == TowLink::kHitch || touch->joint != nullptr;
    };
    if (touches.size() >= kTouchesInAPile && std::ranges::none_of(touches, needs_bullet)) {
      return pile_.solve(actors, touches, points, effort, dt);
    }
    body_of_.resize(actors.size());
    actors_ = actors;
    origin_ = touches.front()->first->frame.origin;
    hitches_.reserve(touches.size());  // so that none moves
    row_joints_.reserve(touches.size());
    for (const Touch* touch : touches) {
      if (touch->link == TowLink::kHitch) {
        add_hitch(*touch, points[touch->first_point]);
      } else if (touch->joint != nullptr) {
        btRigidBody& first = enter(*touch->first);
        joints_.push_back(&row_joints_.emplace_back(first, enter(*touch->second), *touch->joint));
      } else {
        add(*touch, points);
      }
    }
    solveGroup(bodies_.data(), static_cast<int>(bodies_.size()), manifolds_.data(),
               static_cast<int>(manifolds_.size()), joints_.data(),
               static_cast<int>(joints_.size()), solver_settings(effort, dt), nullptr, nullptr);

    std::size_t next_manifold = 0;
    std::size_t next_hitch = 0;
    for (Touch* touch : touches) {
      if (touch->link == TowLink::kHitch) {
        touch->hitch_force =
            from_bullet(hitches_[next_hitch++].getJointFeedback()->m_appliedForceBodyA);
      } else {
        read(*touch, points, next_manifold);
      }
    }
    for (Actor* actor : members_) {
      btRigidBody*& body = body_of(*actor);
      actor->state->body.velocity = from_bullet(body->getLinearVelocity());
      actor->state->body.angular_velocity = from_bullet(body->getAngularVelocity());
      body = nullptr;
    }
    members_.clear();
    bodies_.clear();
    manifolds_.clear();
    joints_.clear();
    hitches_.clear();
    row_joints_.clear();
    body_pool_.release_all();
    manifold_pool_.release_all();
    feedback_pool_.release_all();
  }

 private:
  btRigidBody*& body_of(const Actor& actor) {
    return body_of_[static_cast<std::size_t>(&actor - actors_.data())];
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

  btRigidBody& enter(Actor& actor) {
    btRigidBody*& body = body_of(actor);
    if (body == nullptr) {
      const BodyModel& model = actor.model->vehicle.body();
      const BodyState& state = actor.state->body;
      const double scale = model.inverse_mass == 0 ? 0 : actor.solver_mass / model.mass;
      body = &make_body(model.mass * scale, model.inertia * scale, actor.frame, state.velocity,
                        state.angular_velocity);
      members_.push_back(&actor);
    }
    return *body;
  }

  btRigidBody& other_side(const Touch& touch) {
    if (touch.second != nullptr) return enter(*touch.second);
    if (touch.mover == nullptr) return level_;
    const Carrier& mover = *touch.mover;
    return make_body(0, {}, mover.frame, mover.next_velocity, mover.spin);
  }

  void add_hitch(const Touch& touch, const ContactPoint& ends) {
    btPoint2PointConstraint& hitch =
        hitches_.emplace_back(enter(*touch.first), enter(*touch.second),
                              to_bullet(touch.first->frame.to_local(ends.on_first)),
                              to_bullet(touch.second->frame.to_local(ends.on_second)));
    hitch.setParam(BT_CONSTRAINT_ERP, 0);  // a gap is closed by moving, which adds no energy
    btJointFeedback& feedback = feedback_pool_.take();
    feedback.m_appliedForceBodyA = feedback.m_appliedForceBodyB = feedback.m_appliedTorqueBodyA =
        feedback.m_appliedTorqueBodyB = {0, 0, 0};
    hitch.setJointFeedback(&feedback);
    joints_.push_back(&hitch);
    touch.first->outcome.stopped_hard = touch.second->outcome.stopped_hard = true;
  }

  void add(const Touch& touch, std::span<const ContactPoint> points) {
    const btRigidBody& first = enter(*touch.first);
    const btRigidBody& second = other_side(touch);
    for (std::uint32_t i = 0; i < touch.point_count; ++i) {
      if (i % MANIFOLD_CACHE_SIZE == 0) {
        btPersistentManifold& manifold =
            manifold_pool_.take(&first, &second, 0, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
        manifold.setBodies(&first, &second);
        manifold.setNumContacts(0);
        manifolds_.push_back(&manifold);
      }
      const ContactPoint& from = points[touch.first_point + i];
      btManifoldPoint point({0, 0, 0}, {0, 0, 0}, to_bullet(from.normal), from.gap);
      point.m_positionWorldOnA = to_bullet(from.on_first - origin_);
      point.m_positionWorldOnB = to_bullet(from.on_second - origin_);
      point.m_combinedFriction = touch.friction;
      manifolds_.back()->addManifoldPoint(point, true);
    }
  }

  // While the actors still have their velocities from before the solve.
  void read(Touch& touch, std::span<const ContactPoint> points, std::size_t& next_manifold) {
    const btPersistentManifold* manifold = nullptr;
    Impulses impulses{};
    for (std::uint32_t i = 0; i < touch.point_count; ++i) {
      if (i % MANIFOLD_CACHE_SIZE == 0) manifold = manifolds_[next_manifold++];
      impulses[i] =
          manifold->getContactPoint(static_cast<int>(i % MANIFOLD_CACHE_SIZE)).getAppliedImpulse();
    }
    touch.record(points, impulses);
  }

  // Takes the pushes for ourselves: Bullet would apply them with libm's sine and cosine.
  btScalar solveGroupCacheFriendlyFinish(btCollisionObject** bodies, int count,
                                         const btContactSolverInfo& settings) override {
    for (Actor* actor : members_) {
      btSolverBody& solved = m_tmpSolverBodyPool[body_of(*actor)->getCompanionId()];
      actor->push = from_bullet(solved.m_pushVelocity) * settings.m_timeStep;
      actor->turn = from_bullet(solved.m_turnVelocity) * (settings.m_timeStep / 2);
      solved.m_pushVelocity.setZero();
      solved.m_turnVelocity.setZero();
    }
    return btSequentialImpulseConstraintSolver::solveGroupCacheFriendlyFinish(bodies, count,
                                                                              settings);
  }

  PileSolver pile_;
  std::span<Actor> actors_;
  Vec3 origin_;
  btRigidBody level_{0, nullptr, nullptr};
  Pool<btRigidBody> body_pool_;
  Pool<btJointFeedback> feedback_pool_;
  Pool<btPersistentManifold> manifold_pool_;
  std::vector<btRigidBody*> body_of_;  // by actor
  std::vector<Actor*> members_;
  std::vector<btCollisionObject*> bodies_;
  std::vector<btPersistentManifold*> manifolds_;
  std::vector<btPoint2PointConstraint> hitches_;
  std::vector<RowJoint> row_joints_;
  std::vector<btTypedConstraint*> joints_;
};

struct ContactSolver::Buffers {
  std::deque<Island> solvers;  // one for each thread
  Groups groups;
  std::vector<std::pair<std::size_t, Touch*>> by_island;
  std::vector<Touch*> sorted;
  std::vector<std::size_t> starts;  // of each island among those, and then their end
};

ContactSolver::ContactSolver() : buffers_(std::make_unique<Buffers>()) {}
ContactSolver::~ContactSolver() = default;

void ContactSolver::solve(std::span<Actor> actors, std::span<Touch> touches,
                          std::span<const ContactPoint> points, double dt, const Workers& workers) {
  if (touches.empty()) return;
  Buffers& buffers = *buffers_;
  auto& [solvers, groups, by_island, sorted, starts] = buffers;
  const auto index_of = [&](const Actor* actor) {
    return static_cast<std::size_t>(actor - actors.data());
  };
  groups.reset(actors.size());
  for (const Touch& touch : touches) {
    if (touch.second != nullptr) groups.join(index_of(touch.first), index_of(touch.second));
  }
  by_island.clear();
  for (Touch& touch : touches) by_island.emplace_back(groups.leader(index_of(touch.first)), &touch);
  if (!std::ranges::is_sorted(by_island)) std::ranges::sort(by_island);

  sorted.clear();
  starts.clear();
  for (std::size_t i = 0; i < by_island.size(); ++i) {
    if (i == 0 || by_island[i].first != by_island[i - 1].first) starts.push_back(i);
    sorted.push_back(by_island[i].second);
  }
  starts.push_back(sorted.size());
  while (std::ssize(solvers) < workers.threads()) solvers.emplace_back();
  workers.for_each(starts.size() - 1, [&](std::size_t island, int thread) {
    const std::size_t from = buffers.starts[island];
    buffers.solvers[static_cast<std::size_t>(thread)].solve(
        std::span(buffers.sorted).subspan(from, buffers.starts[island + 1] - from), points, actors,
        dt);
  });
}

}  // namespace switchback
