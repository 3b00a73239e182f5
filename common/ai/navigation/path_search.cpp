#include "common/ai/navigation/path_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "common/ai/navigation/path_smoother.h"
#include "common/core/assert.h"

namespace switchback {
namespace {

constexpr double kStartRange = 30;  // m from the mesh
constexpr double kMaxWithin = 100;
constexpr double kMissCost = 20;      // of each meter from an endpoint to where it should be
constexpr int kForwardShare = 5;      // of the effort, for each share of the backward search
constexpr int kSmoothingEffort = 60;  // for each point of a line

// Least miss first. What they all miss by is no reason to search on, so it is left out.
template <class Miss>
std::vector<Endpoint> endpoints(std::span<const MeshPoint> points, const Miss& miss) {
  std::vector<Endpoint> all;
  for (const MeshPoint& point : points) all.push_back({point, kMissCost * miss(point.at)});
  std::ranges::stable_sort(all, {}, &Endpoint::cost);
  const double least = all.front().cost;
  for (Endpoint& endpoint : all) endpoint.cost -= least;
  return all;
}

}  // namespace

PathSearch::PathSearch(NavMesh& mesh, PathQuery query)
    : mesh_(&mesh),
      query_(std::move(query)),
      first_evictions_(mesh.statistics().evictions),
      evictions_(first_evictions_) {
  query_.within = std::clamp(query_.within, 0.01, kMaxWithin);
  query_.start_radius = std::min(query_.start_radius, kMaxWithin);
}

std::optional<Path> PathSearch::advance(std::int64_t effort) {
  const MeshStatistics& statistics = mesh_->statistics();
  const std::int64_t before = statistics.effort;
  while (!smoothed_ && statistics.effort - before < effort) {
    if (std::exchange(evictions_, statistics.evictions) != statistics.evictions) {
      if (evictions_ > first_evictions_ + 1) return Path{PathStatus::kTooFar};
      forward_.reset();
    }
    if (std::optional<Path> path = forward_ ? step() : begin()) return path;
  }
  return smoothed_ ? *smoothed_ : std::nullopt;
}

std::optional<Path> PathSearch::begin() {
  const Vec3& from = query_.from;
  const Vec3 to{query_.to.x, query_.to.y, query_.height.value_or(0)};
  if (!is_finite(from)) return Path{PathStatus::kNoGroundAtStart};
  if (!is_finite(to)) return Path{PathStatus::kNoGroundAtGoal};

  std::vector<MeshPoint> near_start;
  for (const double range : {3.0, kStartRange}) {
    const double reach = std::max(range, query_.start_radius);
    if (!mesh_->prepare_around(from.xy(), reach)) return std::nullopt;
    near_start = mesh_->nearest_mesh_points(from, reach);
    if (!near_start.empty()) break;
  }
  if (near_start.empty()) return Path{PathStatus::kNoGroundAtStart};
  if (query_.start_radius <= 0) near_start.resize(1);
  if (!mesh_->prepare_around(query_.to, query_.within)) return std::nullopt;
  const std::vector<MeshPoint> near_goal = mesh_->nearest_mesh_points(to, query_.within);
  if (near_goal.empty()) return Path{PathStatus::kNoGroundAtGoal};

  const auto starts = endpoints(near_start, [&](const Vec3& at) { return distance(at, from); });
  const auto ends = endpoints(near_goal, [&](const Vec3& at) {
    return length((at - to).xy()) + (query_.height ? std::abs(at.z - to.z) : 0);
  });
  forward_.emplace(starts, ends, query_.obstacles);
  backward_.emplace(ends, starts, std::vector<Obstacle>{});
  return std::nullopt;
}

std::optional<Path> PathSearch::step() {
  const std::int64_t before = mesh_->statistics().effort;
  if (backward_credit_ > 0 && backward_->state() == AStarSearch::State::kSearching) {
    backward_->step(*mesh_);
    backward_credit_ -= kForwardShare * (mesh_->statistics().effort - before);
  } else {
    forward_->step(*mesh_);
    backward_credit_ += mesh_->statistics().effort - before;
  }
  if (forward_->state() == AStarSearch::State::kArrived) {
    start_smoothing();
    return std::nullopt;
  }
  const bool disconnected = forward_->state() == AStarSearch::State::kExhausted ||
                            backward_->state() == AStarSearch::State::kExhausted;
  return disconnected ? std::optional(Path{PathStatus::kDisconnected}) : std::nullopt;
}

// The job may outlive this search.
void PathSearch::start_smoothing() {
  const std::vector<PathPoint> line = forward_->line(*mesh_);
  const auto path = std::make_shared<Path>();
  smoothed_ = std::make_shared<std::optional<Path>>();
  mesh_->run(
      kSmoothingEffort * static_cast<int>(line.size()),
      [mesh = mesh_, line, obstacles = query_.obstacles, path] {
        *path = smooth_path(*mesh, line, obstacles);
      },
      [smoothed = smoothed_, path] { *smoothed = std::move(*path); });
}

Path find_path(NavMesh& mesh, const PathQuery& query) {
  SB_ASSERT(!mesh.budget().is_limited());
  return PathSearch(mesh, query).advance(std::numeric_limits<std::int64_t>::max()).value();
}

}  // namespace switchback
