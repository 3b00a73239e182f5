// The contacts of the chassis in one tick.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/sim/actor.h"
#include "common/sim/contact.h"
#include "common/sim/joint.h"
#include "common/sim/stage.h"

namespace switchback {

inline constexpr std::size_t kMostPointsInATouch = 16;
using Impulses = std::array<double, kMostPointsInATouch>;  // along each point's normal

// The contacts between an actor and one other thing: an actor, a mover or the fixed level.
struct Touch {
  Actor* first = nullptr;
  Actor* second = nullptr;
  const Carrier* mover = nullptr;
  std::optional<TowLink> link;   // if it is a joint, with its two ends as the one point
  const Joint* joint = nullptr;  // of an arm, with no points
  std::uint32_t first_point = 0;
  std::uint32_t point_count = 0;
  double friction = 0;

  // From the solver: the normal impulse, where it centered, and how fast they were closing there.
  double impulse = 0;
  Vec3 center;
  Vec3 normal;  // from the second toward the first
  double closing_speed = 0;
  Vec3 hitch_force;  // on the first

  bool is_joint() const { return link || joint != nullptr; }
  // For a solver, while the actors still have their velocities from before it.
  void record(std::span<const ContactPoint> all_points, const Impulses& impulses);
};

class Collisions {
 public:
  void clear();
  // Nothing, if there are no points. It may drop some, and reorders them.
  void add(Touch touch, std::span<ContactPoint> points);
  // Nothing, if it has no rows. The joint must last for the tick.
  void add_joint(Actor& first, Actor& second, const Joint& joint);
  void append(const Collisions& more);

  std::span<Touch> touches() { return touches_; }
  std::span<const ContactPoint> points() const { return points_; }

 private:
  ContactPoints points_;
  std::vector<Touch> touches_;
};

}  // namespace switchback
