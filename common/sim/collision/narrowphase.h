// Finds the contacts of one chassis at a time.
#pragma once

#include "common/sim/collision/contact_manifold.h"
#include "common/sim/collision/hull_contacts.h"

namespace switchback {

// It uses the velocities that the vehicles' own forces have led to.
class Narrowphase {
 public:
  void find_between(SimBody& first, SimBody& second, double dt, ManifoldList& found);
  void find_with_level(const LevelCollision& level, SimBody& body, double dt, ManifoldList& found);

 private:
  HullCollider collider_;
  ContactPoints points_;
};

}  // namespace switchback
