// Solves contacts and joints by islands of touching bodies. A lone body at rest takes
// resting_contact.h, an island with joints bullet_solver.h, and any other wide_solver.h.
//
// Nothing is warm started, which is what makes a restored state replay to the same bits.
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
  void solve_islands(std::size_t first, std::size_t end, std::span<SimBody> bodies,
                     std::span<const ContactPoint> points, double dt) const;

  UnionFind islands_;
  std::vector<std::pair<std::size_t, ContactManifold*>> by_island_;
  std::vector<ContactManifold*> sorted_;
  std::vector<std::size_t> starts_;  // of each island among those, and then their end
  std::vector<std::size_t> tasks_;   // the first island of each, and then their end
};

}  // namespace switchback
