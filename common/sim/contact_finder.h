// Finds the contacts of one chassis at a time.
#pragma once

#include "common/sim/collisions.h"
#include "common/sim/hull_contacts.h"

namespace switchback {

// It uses the velocities that the vehicles' own forces have led to.
class ContactFinder {
 public:
  void find_between(Actor& first, Actor& second, double dt, Collisions& found);
  void find_with_level(const Stage& stage, Actor& actor, double dt, Collisions& found);

 private:
  HullCollider collider_;
  ContactPoints points_;
};

}  // namespace switchback
