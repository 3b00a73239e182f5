#include "common/ai/navigation/frontier.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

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
  // Off the corners, around which a search could turn through dear polygons for nothing.
  return mix(portal.start, portal.end, std::clamp(along / (dot(edge, edge) + 1e-9), 0.05, 0.95));
}

bool is_plugged(const Portal& portal, std::span<const Obstacle> obstacles) {
  return std::ranges::any_of(obstacles, [&](const Obstacle& obstacle) {
    return length(portal.start.xy() - obstacle.at) < obstacle.radius &&
           length(portal.end.xy() - obstacle.at) < obstacle.radius;
  });
}

}  // namespace

Frontier::Frontier(std::span<const Terminal> starts, std::span<const Terminal> ends,
                   std::vector<Obstacle> obstacles)
    : goal_(ends.front().hold.at.xy()), obstacles_(std::move(obstacles)) {
  for (const Terminal& end : ends) ends_.emplace(end.hold.polygon, end);
  for (const Terminal& start : starts) offer(start.hold.polygon, {start.hold.at, start.cost});
}

void Frontier::step(NavMesh& mesh) {
  mesh.count_effort(kStepEffort);
  if (open_.empty() || (best_end_ && best_end_->priority <= open_.front().priority)) {
    state_ = best_end_ ? State::kArrived : State::kExhausted;
    return;
  }
  const PolygonId polygon = open_.front().polygon;
  if (!mesh.prepare_neighbors(polygon)) return;
  std::ranges::pop_heap(open_, std::greater{});
  open_.pop_back();
  Visit& visit = visits_.at(polygon);
  if (std::exchange(visit.closed, true)) return;
  expand(mesh, polygon, visit);
  grow_impatient(mesh, visit.entry.xy());
}

std::vector<PathPoint> Frontier::line(const NavMesh& mesh) const {
  std::vector<PolygonId> corridor;
  for (PolygonId id = best_end_->polygon; id != PolygonId{}; id = visits_.at(id).from) {
    corridor.push_back(id);
  }
  std::ranges::reverse(corridor);
  return mesh.line_through(corridor, visits_.at(corridor.front()).entry,
                           ends_.at(corridor.back()).hold.at);
}

double Frontier::estimate(const Visit& visit) const {
  return visit.cost + length(goal_ - visit.entry.xy());
}

// Greed goes by the step before, or it would pick the longest step over the straightest.
double Frontier::priority(const Visit& visit) const {
  return estimate(visit) + greed_ * visit.left_before;
}

void Frontier::offer(PolygonId polygon, const Visit& visit) {
  const auto [known, is_new] = visits_.emplace(polygon, visit);
  if (!is_new && (known->second.closed || estimate(known->second) <= estimate(visit))) return;
  known->second = visit;
  open_.push_back({priority(visit), polygon});
  std::ranges::push_heap(open_, std::greater{});
}

void Frontier::expand(const NavMesh& mesh, PolygonId polygon, const Visit& visit) {
  const double rate = mesh.cost_per_meter(polygon);
  const auto cost_at = [&](const Vec3& at) {
    return visit.cost + rate * distance(visit.entry, at);
  };
  if (const auto end = ends_.find(polygon); end != ends_.end()) {
    const Candidate found{cost_at(end->second.hold.at) + end->second.cost, polygon};
    if (!best_end_ || found < *best_end_) best_end_ = found;
  }
  for (const Portal& portal : mesh.portals(polygon)) {
    const Vec3 entry = best_crossing(portal, visit.entry.xy(), goal_);
    const double toll = is_plugged(portal, obstacles_) ? kBlockedCost : 0;
    offer(portal.to, {entry, cost_at(entry) + toll, polygon, length(goal_ - visit.entry.xy())});
  }
}

// To prove a path the cheapest takes an area that grows as the square of its length. So the more
// tiles a search has been in, the more it favors what is near the goal.
void Frontier::grow_impatient(const NavMesh& mesh, Vec2 at) {
  constexpr int kPatience = 128;  // tiles
  constexpr int kInterval = 32;
  const NavGeometry& geometry = mesh.geometry();
  const TileIndex tile = geometry.tile_at(at);
  tiles_seen_.resize(static_cast<std::size_t>(geometry.columns) * geometry.rows);
  auto seen = tiles_seen_[static_cast<std::size_t>(tile.row) * geometry.columns + tile.column];
  if (seen) return;
  seen = true;
  if (++tile_count_ < kPatience || tile_count_ % kInterval != 0 || greed_ > 1000) return;
  greed_ = 1.15 * greed_ + 0.25;
  for (Candidate& candidate : open_) candidate.priority = priority(visits_.at(candidate.polygon));
  std::ranges::make_heap(open_, std::greater{});
}

}  // namespace switchback
