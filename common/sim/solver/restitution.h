// Bounces. The solver lets two bodies close their gap and no more, so they touch at the end of the
// tick. They are then given the velocities with which they part.
#pragma once

#include <vector>

#include "common/sim/collision/contact_manifold.h"

namespace switchback {

class Restitution {
 public:
  // Before the solver: finds how fast each contact that can bounce would hit.
  void prepare(ManifoldList& contacts, double dt);
  // After the bodies have moved. The contacts are still as the solver left them.
  void apply(double dt);

 private:
  struct Bounce {
    const ContactManifold* manifold;
    const ContactPoint* point;
    double speed;  // at which they are to part
    double impulse = 0;
    Vec3 friction;
  };

  std::vector<Bounce> bounces_;
};

}  // namespace switchback
