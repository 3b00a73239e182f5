// Solves contacts and joints, one island of touching bodies at a time. Bullet's solver can take any
// island, and two common cases have faster code: resting_contact.h and wide_solver.h.
//
// Bullet's bodies and manifolds are rebuilt from our state in every tick and nothing is warm
// started, which is what makes a restored state replay to the same bits.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "common/core/union_find.h"
#include "common/platform/task_scheduler.h"
#include "common/sim/collision/contact_manifold.h"

namespace switchback {

class ContactSolver {
 public:
  // Changes the bodies' velocities and pushes, and fills in the manifolds' results.
  void solve(std::span<SimBody> bodies, ManifoldList& contacts, double dt,
             const TaskScheduler& workers);

 private:
  UnionFind islands_;
  std::vector<std::pair<std::size_t, ContactManifold*>> by_island_;
  std::vector<ContactManifold*> sorted_;
  std::vector<std::size_t> starts_;  // of each island among those, and then their end
};

}  // namespace switchback
