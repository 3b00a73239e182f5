// Solves contacts with Bullet's solver, one island of touching bodies at a time.
//
// Bullet's bodies and manifolds are rebuilt from our state in every tick and nothing is warm
// started, which is what makes a restored state replay to the same bits.
#pragma once

#include <memory>
#include <span>

#include "common/sim/actor.h"
#include "common/sim/collisions.h"

namespace switchback {

class Workers;

class ContactSolver {
 public:
  ContactSolver();
  ~ContactSolver();

  // Changes the actors' velocities and pushes, and fills in the touches' results.
  void solve(std::span<Actor> actors, std::span<Touch> touches,
             std::span<const ContactPoint> points, double dt, const Workers& workers);

 private:
  class Island;
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
};

}  // namespace switchback
