// Finds every contact of the chassis in one tick.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/sim/actor.h"
#include "common/sim/broadphase.h"
#include "common/sim/contact.h"
#include "common/sim/hull_contacts.h"
#include "common/sim/stage.h"

namespace switchback {

// The contacts between an actor and one other thing: an actor, a mover or the fixed level.
struct Touch {
  Actor* first = nullptr;
  Actor* second = nullptr;
  const Carrier* mover = nullptr;
  std::optional<TowLink> link;  // if it is a joint, with its two ends as the one point
  std::uint32_t first_point = 0;
  std::uint32_t point_count = 0;
  double friction = 0;

  // From the solver: the normal impulse, where it centered, and how fast they were closing there.
  double impulse = 0;
  Vec3 center;
  double closing_speed = 0;
  Vec3 hitch_force;  // on the first
};

class Collisions {
 public:
  // Uses the velocities that the vehicles' own forces have led to.
  void find(const Stage& stage, std::span<Actor> actors, std::span<const BodyPair> pairs,
            double dt);

  void add(const Touch& touch, const ContactPoint& point);

  std::span<Touch> touches() { return touches_; }
  std::span<const ContactPoint> points() const { return points_; }

 private:
  void find_between(const Actor& first, const Actor& second, double dt);
  void find_with_level(const Stage& stage, Actor& actor, double dt);
  // Makes a touch of the points added since the last one, if there are any.
  void close(Touch touch);

  HullCollider collider_;
  ContactPoints points_;
  std::vector<Touch> touches_;
  std::size_t closed_points_ = 0;
};

}  // namespace switchback
