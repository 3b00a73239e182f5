#include "common/sim/solver/contact_solver.h"

#include <algorithm>

#include "common/sim/solver/bullet_solver.h"
#include "common/sim/solver/resting_contact.h"
#include "common/sim/solver/wide_solver.h"

namespace switchback {
namespace {

constexpr int kMaxIterations = 40;
constexpr double kSettledSpeed = 2e-4;  // m/s of change at which an island's iterations stop
constexpr double kOverlapTime = 0.08;   // s in which a deeper one is pushed out

// With no warm start, a stack needs this many times the iterations and the precision to stand
// still.
constexpr double kRestingSpeed = 0.05;  // m/s
constexpr int kRestingFactor = 10;

// A push needs passes by the square of a pile-up's depth in bodies, so one never quite settles.
// With over-relaxation it needs them by the depth itself.
constexpr std::size_t kMinPileUpManifolds = 32;
constexpr SolverSettings kPileUp{.iterations = 14,
                                 .push_iterations = 8,
                                 .settled_speed = kSettledSpeed,
                                 .relaxed_iterations = 13};

// Small islands share a task, and the wide solver's lanes, up to about this many manifolds.
constexpr std::size_t kTaskManifolds = 128;

SolverSettings settings_for(std::span<ContactManifold* const> manifolds, bool has_joints) {
  const auto is_still = [](const SimBody* sim_body) {
    return sim_body == nullptr || length(sim_body->start_velocity) < kRestingSpeed;
  };
  const bool resting =
      std::ranges::any_of(
          manifolds, [](const ContactManifold* manifold) { return manifold->second != nullptr; }) &&
      std::ranges::all_of(manifolds, [&](const ContactManifold* manifold) {
        return is_still(manifold->first) && is_still(manifold->second);
      });
  if (resting)
    return {kRestingFactor * kMaxIterations, kRestingFactor * kMaxIterations,
            kSettledSpeed / kRestingFactor};
  if (manifolds.size() >= kMinPileUpManifolds && !has_joints) return kPileUp;
  return {kMaxIterations, kMaxIterations, kSettledSpeed};
}

}  // namespace

void ContactSolver::solve(std::span<SimBody> bodies, ManifoldList& contacts, double dt,
                          const TaskScheduler& workers) {
  if (contacts.manifolds().empty()) return;
  const auto index_of = [&](const SimBody* body) {
    return static_cast<std::size_t>(body - bodies.data());
  };
  islands_.reset(bodies.size());
  for (const ContactManifold& each : contacts.manifolds()) {
    if (each.second != nullptr) islands_.join(index_of(each.first), index_of(each.second));
  }
  by_island_.clear();
  for (ContactManifold& each : contacts.manifolds()) {
    by_island_.emplace_back(islands_.root(index_of(each.first)), &each);
  }
  if (!std::ranges::is_sorted(by_island_)) std::ranges::sort(by_island_);

  sorted_.clear();
  starts_.clear();
  for (std::size_t i = 0; i < by_island_.size(); ++i) {
    if (i == 0 || by_island_[i].first != by_island_[i - 1].first) starts_.push_back(i);
    sorted_.push_back(by_island_[i].second);
  }
  starts_.push_back(sorted_.size());
  tasks_.assign(1, 0);
  for (std::size_t i = 1; i < starts_.size(); ++i) {
    if (i + 1 == starts_.size() || i - tasks_.back() == WideSolver::kMaxIslands ||
        starts_[i] - starts_[tasks_.back()] >= kTaskManifolds) {
      tasks_.push_back(i);
    }
  }
  workers.for_each(tasks_.size() - 1, [&](std::size_t task, int /*thread*/) {
    solve_islands(tasks_[task], tasks_[task + 1], bodies, contacts.points(), dt);
  });
}

void ContactSolver::solve_islands(std::size_t first, std::size_t end, std::span<SimBody> bodies,
                                  std::span<const ContactPoint> points, double dt) const {
  thread_local WideSolver wide;
  const double error_reduction = std::min(dt / kOverlapTime, 0.5);
  for (std::size_t i = first; i < end; ++i) {
    const auto manifolds = std::span(sorted_).subspan(starts_[i], starts_[i + 1] - starts_[i]);
    if (manifolds.size() == 1 && solve_resting_contact(*manifolds.front(), points)) continue;
    const bool has_joints = std::ranges::any_of(manifolds, [](const ContactManifold* manifold) {
      return manifold->type == ConstraintType::kBallJoint || manifold->joint != nullptr;
    });
    const SolverSettings settings = settings_for(manifolds, has_joints);
    if (has_joints) {
      solve_with_bullet(manifolds, points, bodies, settings, error_reduction, dt);
    } else {
      wide.add(manifolds, bodies, settings);
    }
  }
  wide.solve(points, error_reduction, dt);
}

}  // namespace switchback
