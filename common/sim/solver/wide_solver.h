// Solves a large island of contacts, four manifolds at once, by the method of Bullet's solver:
// sequential impulses, with overlaps pushed apart by a motion of their own.
//
// A manifold goes in the first free lane after every earlier one that shares a body with it. So
// each body still meets its contacts in their order, and a push crosses a whole pile-up in one
// pass.
#pragma once

#include <span>
#include <vector>

#include "common/core/quad_vec.h"
#include "common/sim/collision/contact_manifold.h"

namespace switchback {

struct SolverSettings {
  int iterations = 0;
  double settled_speed = 0;    // m/s of change at which they stop
  double error_reduction = 0;  // of an overlap, that one tick removes
};

class WideSolver {
 public:
  // As `ContactSolver::solve`, for one island that has no ball joint and no joint rows.
  void solve(std::span<SimBody> sim_bodies, std::span<ContactManifold* const> manifolds,
             std::span<const ContactPoint> points, const SolverSettings& settings, double dt);

 private:
  struct Body {
    Vec3 origin;
    Twist motion;
    Twist push;
    double inverse_mass = 0;
    // The spin that a unit angular impulse about each axis gives it.
    Basis inverse_inertia{{}, {}, {}};
    SimBody* sim_body = nullptr;
    std::size_t free_at = 0;  // the block after its last
  };
  struct Row {
    Quad3 direction;
    std::array<Quad3, 2> lever;  // of each body
    std::array<Quad3, 2> turn;   // the spin that a unit impulse gives it
    Quad mass;                   // 0 in a spare lane
    Quad impulse;
  };
  struct Point {
    Row normal;
    Quad min_speed;  // of opening
    Quad push_speed;
    Quad push_impulse;
    Quad friction_limit;  // the bound on its friction, in the last pass
  };
  struct Block {
    std::array<ContactManifold*, kLanes> manifolds{};
    std::array<std::array<std::size_t, kLanes>, 2> bodies{};  // spare lanes have the level
    std::size_t used = 0;
    std::size_t first_point = 0;
    std::size_t points = 0;  // the most of any manifold
    Quad friction = 0;
  };

  std::size_t index_for(SimBody& sim_body, std::span<SimBody> sim_bodies);
  void schedule(ContactManifold& manifold, std::size_t first, std::size_t second);
  LaneItems<Body> side_of(const Block& block, std::size_t side) const;
  static void make_row(const std::array<LaneItems<Body>, 2>& sides,
                       const std::array<Quad3, 2>& arms, const QuadMask& in_use,
                       const Quad3& direction, Row& row);
  void make_rows(Block& block, std::span<const ContactPoint> points, double error_reduction,
                 double dt);
  // One pass over a block, for the bodies' motions or for their pushes.
  template <bool Pushing>
  void solve_block(const Block& block, Quad& largest);
  template <bool Pushing>
  void iterate(const SolverSettings& settings);

  std::vector<Body> bodies_;          // the level first
  std::vector<std::size_t> body_of_;  // by index of SimBody; 0 for none
  std::vector<Block> blocks_;
  std::size_t first_open_ = 0;
  std::vector<Point> points_;
  std::vector<std::array<Row, 2>> frictions_;  // of each point
};

}  // namespace switchback
