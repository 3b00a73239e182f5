#include "common/ai/navigation/a_star_search.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "common/core/assert.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr int kStepEffort = 12;  // about as long as this many cells take to build
constexpr double kBlockedCost = 500;

// Where the shortest way from one point to another by way of a portal's line meets that line.
Vec3 best_crossing(const Portal& portal, Vec2 from, Vec2 to) {
  const Vec2 start = portal.start.xy();
  const Vec2 edge = portal.end.xy() - start;
  const double before = std::abs(cross(edge, from - start));
  const double after = std::abs(cross(edge, to - start));
  const double along =
      mix(dot(edge, from - start), dot(edge, to - start), before / (before + after + 1e-9));
  // Off the corners, around which a search could turn through costly polygons for nothing.
  return mix(portal.start, portal.end, std::clamp(along / (dot(edge, edge) + 1e-9), 0.05, 0.95));
}

bool is_blocked(const Portal& portal, std::span<const Obstacle> obstacles) {
  return std::ranges::any_of(obstacles, [&](const Obstacle& obstacle) {
    return length(portal.start.xy() - obstacle.at) < obstacle.radius &&
           length(portal.end.xy() - obstacle.at) < obstacle.radius;
  });
}

}  // namespace

AStarSearch::AStarSearch(std::span<const Endpoint> starts, std::span<const Endpoint> ends,
                         std::vector<Obstacle> obstacles)
    : obstacles_(std::move(obstacles)) {
  SB_ASSERT(!starts.empty() && !ends.empty());
  goal_ = ends.front().point.at.xy();
  for (const Endpoint& end : ends) ends_.emplace(end.point.polygon, end);
  for (const Endpoint& start : starts) relax(start.point.polygon, {start.point.at, start.cost});
}

void AStarSearch::step(NavMesh& mesh) {
  mesh.count_effort(kStepEffort);
  if (open_.empty() || (best_end_ && best_end_->priority <= open_.front().priority)) {
    state_ = best_end_ ? State::kArrived : State::kExhausted;
    return;
  }
  const PolygonId polygon = open_.front().polygon;
  if (!mesh.prepare_neighbors(polygon)) return;
  std::ranges::pop_heap(open_, std::greater{});
  open_.pop_back();
  Node& node = nodes_.at(polygon);
  if (std::exchange(node.closed, true)) return;
  expand(mesh, polygon, node);
  raise_heuristic_weight(mesh, node.entry.xy());
}

std::vector<PathPoint> AStarSearch::line(const NavMesh& mesh) const {
  SB_ASSERT(state_ == State::kArrived);
  std::vector<PolygonId> corridor;
  for (PolygonId id = best_end_->polygon; id != PolygonId{}; id = nodes_.at(id).from) {
    corridor.push_back(id);
  }
  std::ranges::reverse(corridor);
  return mesh.line_through(corridor, nodes_.at(corridor.front()).entry,
                           ends_.at(corridor.back()).point.at);
}

double AStarSearch::estimate(const Node& node) const {
  return node.cost + length(goal_ - node.entry.xy());
}

// The extra weight goes by the step before, or it would pick the longest step over the straightest.
double AStarSearch::priority(const Node& node) const {
  return estimate(node) + heuristic_weight_ * node.left_before;
}

void AStarSearch::relax(PolygonId polygon, const Node& node) {
  const auto [known, is_new] = nodes_.emplace(polygon, node);
  if (!is_new && (known->second.closed || estimate(known->second) <= estimate(node))) return;
  known->second = node;
  open_.push_back({priority(node), polygon});
  std::ranges::push_heap(open_, std::greater{});
}

void AStarSearch::expand(const NavMesh& mesh, PolygonId polygon, const Node& node) {
  const double rate = mesh.cost_per_meter(polygon);
  const auto cost_at = [&](const Vec3& at) { return node.cost + rate * distance(node.entry, at); };
  if (const auto end = ends_.find(polygon); end != ends_.end()) {
    const Candidate found{cost_at(end->second.point.at) + end->second.cost, polygon};
    if (!best_end_ || found < *best_end_) best_end_ = found;
  }
  for (const Portal& portal : mesh.portals(polygon)) {
    const Vec3 entry = best_crossing(portal, node.entry.xy(), goal_);
    const double penalty = is_blocked(portal, obstacles_) ? kBlockedCost : 0;
    relax(portal.to, {entry, cost_at(entry) + penalty, polygon, length(goal_ - node.entry.xy())});
  }
}

// To prove a path the cheapest takes an area that grows as the square of its length. So the more
// tiles a search has been in, the more it favors what is near the goal.
void AStarSearch::raise_heuristic_weight(const NavMesh& mesh, Vec2 at) {
  constexpr int kExactTiles = 128;  // within which it still finds the cheapest
  constexpr int kInterval = 32;
  const NavGeometry& geometry = mesh.geometry();
  const TileIndex tile = geometry.tile_at(at);
  tiles_seen_.resize(static_cast<std::size_t>(geometry.columns) * geometry.rows);
  auto seen = tiles_seen_[static_cast<std::size_t>(tile.row) * geometry.columns + tile.column];
  if (seen) return;
  seen = true;
  if (++tile_count_ < kExactTiles || tile_count_ % kInterval != 0 || heuristic_weight_ > 1000)
    return;
  heuristic_weight_ = 1.15 * heuristic_weight_ + 0.25;
  for (Candidate& candidate : open_) candidate.priority = priority(nodes_.at(candidate.polygon));
  std::ranges::make_heap(open_, std::greater{});
}

}  // namespace switchback
