// The contacts and joints that the solver is given in one tick.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "common/sim/collision/contact.h"
#include "common/sim/level_collision.h"
#include "common/sim/sim_body.h"
#include "common/sim/solver/joint.h"

namespace switchback {

inline constexpr std::size_t kMaxManifoldPoints = 16;
using Impulses = std::array<double, kMaxManifoldPoints>;  // along each point's normal

enum class ConstraintType : std::uint8_t {
  kContact,
  kBallJoint,      // its one point has the two ends, which move together
  kDistanceLimit,  // a contact that faces the other way: its one point's gap is the slack
  kJointRows,      // it has no points
};

// The contacts or the joint between a body and one other thing: a body, a mover or the fixed level.
struct ContactManifold {
  SimBody* first = nullptr;
  SimBody* second = nullptr;
  const PlatformMotion* mover = nullptr;
  ConstraintType type = ConstraintType::kContact;
  const Joint* joint = nullptr;  // for kJointRows
  std::uint32_t first_point = 0;
  std::uint32_t point_count = 0;
  double friction = 0;
  double restitution = 0;

  // From the solver: the normal impulse, where it centered, and how fast they were closing there.
  double impulse = 0;
  Vec3 center;
  Vec3 normal;  // from the second toward the first
  double closing_speed = 0;
  Vec3 joint_force;  // of a ball joint on the first. The solver adds to what was already applied

  bool is_joint() const { return type != ConstraintType::kContact; }
  // Of the first against the second, at the center and at the start of the tick.
  Vec3 relative_velocity() const;
  // Whether they hit each other, as opposed to resting or pressing.
  bool is_impact() const;
  // For a solver, while the bodies still have their velocities from before it.
  void record_impulses(std::span<const ContactPoint> all_points, const Impulses& impulses);
};

class ManifoldList {
 public:
  void clear();
  // Adds nothing if there are no points. It may drop some, and reorders them.
  void add(ContactManifold manifold, std::span<ContactPoint> points);
  // Adds nothing if it has no rows. The joint must last for the tick.
  void add_joint(SimBody& first, SimBody& second, const Joint& joint);
  void append(const ManifoldList& more);

  std::span<ContactManifold> manifolds() { return manifolds_; }
  std::span<const ContactPoint> points() const { return points_; }

 private:
  ContactPoints points_;
  std::vector<ContactManifold> manifolds_;
};

}  // namespace switchback
