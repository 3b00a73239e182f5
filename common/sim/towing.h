// Hitches and tow ropes: making and dropping them, and keeping a chain together.
#pragma once

#include <span>
#include <vector>

#include "common/sim/actor.h"
#include "common/sim/broadphase.h"
#include "common/sim/collisions.h"

namespace switchback {

inline constexpr int kLongestChain = 8;  // vehicles behind the first

// Whether `towed` has the gear to be joined to `tug`.
bool can_tow(const Outline& tug, const Outline& towed, TowLink link);

// For a vehicle with nobody in it. The brakes stay off while something tows it.
Input parked_input(const VehicleState& vehicle);

class Towing {
 public:
  // Acts on the drivers' presses, then finds the tick's links and readies the actors in them.
  void prepare(std::span<Actor> actors, double dt);
  // Each tug with what it tows, for sleep.
  std::span<const BodyPair> pairs() const { return pairs_; }
  void add_touches(Collisions& collisions) const;
  // After the bodies have moved. The solver matches velocities at a hitch, which on a curve still
  // opens it a little; this closes it, and draws a newly hitched trailer in.
  static void finish(std::span<const Touch> touches, double dt);

 private:
  struct Link {
    Actor* towed;
    Actor* tug;
    Actor* head;  // of the chain
    int depth;    // 1 just behind the head
  };

  void find_links();
  void press_hitch(Actor& driver);
  void press_rope(Actor& driver);
  // Joins the nearest free vehicle in reach, if there is one.
  bool join_nearest(Actor& tug, TowLink link, double reach);
  Actor* follower(const Actor& tug, TowLink link) const;
  void shift_mass() const;

  std::span<Actor> actors_;
  std::vector<Link> links_;  // in order of depth
  std::vector<BodyPair> pairs_;
};

}  // namespace switchback
