// Solves islands of contacts, eight manifolds at once, by the method of Bullet's solver: sequential
// impulses, with overlaps pushed apart by a motion of their own.
//
// A manifold goes in the first free lane after every earlier one that shares a body with it. So
// each body still meets its contacts in their order, and a push crosses a whole pile-up in one
// pass. Each island stops by itself, so the others that share its blocks have no effect on it.
//
// The passes work on changes of velocity, for which floats are exact enough. A spin is kept in its
// body's own axes, times the root of the inertia about each. Then a row's lever is also the spin
// that a unit impulse gives.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "common/core/octet.h"
#include "common/sim/collision/contact_manifold.h"
#include "common/sim/solver/solver_settings.h"

namespace switchback {

class WideSolver {
 public:
  static constexpr std::size_t kMaxIslands = 32;

  // An island that has no ball joint and no joint rows. Its bodies are among `sim_bodies`.
  void add(std::span<ContactManifold* const> manifolds, std::span<SimBody> sim_bodies,
           const SolverSettings& settings);
  // As `ContactSolver::solve`, for the islands that were added since the last call.
  // `error_reduction` is the share of an overlap that one tick removes.
  void solve(std::span<const ContactPoint> points, double error_reduction, double dt);

 private:
  // Each has a vector in its first three floats.
  struct Motion {
    FourFloats velocity{};  // and then the inverse mass
    FourFloats spin{};
  };
  struct Body {
    Vec3 origin;
    Twist start;
    // Its axes, each over the root of the inertia about it.
    std::array<FourFloats, 3> axes{};
    SimBody* sim_body = nullptr;
    std::size_t number = 0;   // among all the simulation's bodies
    std::size_t free_at = 0;  // the block after its last
  };
  struct Row {
    Octet3 direction;
    std::array<Octet3, 2> lever;  // of each body
    Octet mass;                   // 0 in a spare lane
    Octet wanted;                 // the change in the speed of opening
    Octet impulse;
  };
  struct Point {
    Row normal;
    Octet push_speed;
    Octet push_impulse;
    Octet friction_limit;  // the bound on its friction, in the last pass
  };
  struct Block {
    OctetBits island = 0;  // a bit of its own for each
    Octet friction = 0;
    Octet settled_speed = 0;
    std::array<std::array<std::uint32_t, kOctetLanes>, 2> bodies{};  // spare lanes have the level
    std::array<ContactManifold*, kOctetLanes> manifolds{};
    std::uint32_t islands = 0;  // of all its lanes
    std::size_t used = 0;
    std::size_t first_point = 0;
    std::size_t points = 0;  // the most of any manifold
    bool pushes = false;
  };

  std::uint32_t index_for(SimBody& sim_body, std::span<SimBody> sim_bodies);
  std::uint32_t add_body(const Body& body, double inverse_mass);
  void schedule(ContactManifold& manifold, std::uint32_t first, std::uint32_t second);
  void make_rows(Block& block, std::span<const ContactPoint> points, double error_reduction,
                 double dt);
  // One pass over a block, for the bodies' motions or for their pushes. It takes the islands that
  // are running and those that are over-relaxed, and returns those that have not settled.
  template <bool Pushing>
  OctetBits solve_block(const Block& block, std::uint32_t running, std::uint32_t relaxed);
  template <bool Pushing>
  void iterate();
  void finish_block(const Block& block, std::span<const ContactPoint> points);
  void finish_bodies(double dt);

  std::vector<SolverSettings> islands_;
  std::vector<Body> bodies_{1};  // the level first
  std::vector<Motion> changes_{1};
  std::vector<Motion> pushes_;
  std::vector<Vec3> linear_impulses_;
  std::vector<std::uint32_t> body_of_;  // by index of SimBody; 0 for none
  std::vector<Block> blocks_;
  std::size_t first_open_ = 0;
  std::vector<Point> points_;
  std::vector<std::array<Row, 2>> frictions_;  // of each point
};

}  // namespace switchback
