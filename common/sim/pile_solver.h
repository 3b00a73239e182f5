// Solves a large island of contacts, four touches at once, by the method of Bullet's solver:
// sequential impulses, with overlaps pushed apart by a motion of their own.
//
// A touch goes in the first free lane after every earlier one that shares a body with it. So each
// body still meets its contacts in their order, and a push crosses a whole pile in one pass.
#pragma once

#include <span>
#include <vector>

#include "common/core/quad_vec.h"
#include "common/sim/collisions.h"

namespace switchback {

struct SolverEffort {
  int iterations = 0;
  double settled_speed = 0;  // m/s of change at which they stop
  double push_share = 0;     // of an overlap, that one tick removes
};

class PileSolver {
 public:
  // As `ContactSolver::solve`, for one island that has no hitch.
  void solve(std::span<Actor> actors, std::span<Touch* const> touches,
             std::span<const ContactPoint> points, const SolverEffort& effort, double dt);

 private:
  struct Body {
    Vec3 origin;
    Twist motion;
    Twist push;
    double inverse_mass = 0;
    Basis mobility{{}, {}, {}};  // the spin that a unit angular impulse about each axis gives it
    Actor* actor = nullptr;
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
    Quad least_speed;  // of opening
    Quad push_speed;
    Quad push_impulse;
    Quad grip;  // the bound on its friction, in the last pass
  };
  struct Block {
    std::array<Touch*, kLanes> touches{};
    std::array<std::array<std::size_t, kLanes>, 2> bodies{};  // spare lanes have the level
    std::size_t used = 0;
    std::size_t first_point = 0;
    std::size_t points = 0;  // the most of any touch
    Quad friction = 0;
  };

  std::size_t enter(Actor& actor, std::span<Actor> actors);
  void schedule(Touch& touch, std::size_t first, std::size_t second);
  Four<Body> side_of(const Block& block, std::size_t side) const;
  static void make_row(const std::array<Four<Body>, 2>& sides, const std::array<Quad3, 2>& arms,
                       const QuadMask& real, const Quad3& direction, Row& row);
  void make_rows(Block& block, std::span<const ContactPoint> points, double push_share, double dt);
  // One pass over a block, for the bodies' motions or for their pushes.
  template <bool Pushing>
  void relax(const Block& block, Quad& largest);
  template <bool Pushing>
  void iterate(const SolverEffort& effort);

  std::vector<Body> bodies_;          // the level first
  std::vector<std::size_t> body_of_;  // by actor; 0 for none
  std::vector<Block> blocks_;
  std::size_t first_open_ = 0;
  std::vector<Point> points_;
  std::vector<std::array<Row, 2>> frictions_;  // of each point
};

}  // namespace switchback
