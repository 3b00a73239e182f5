#include "common/ai/navigation/path_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "common/ai/navigation/path_shaping.h"

namespace switchback {
namespace {

constexpr double kStartRange = 30;  // m from the mesh
constexpr double kMostWithin = 100;
constexpr double kMissCost = 20;  // of each meter from a terminal to where it should be
constexpr int kOutwardShare = 5;  // of the effort, for each share of the homeward search

// Least miss first. What they all miss by is no reason to search on, so it is left out.
template <class Miss>
std::vector<Terminal> terminals(std::span<const Foothold> holds, const Miss& miss) {
  std::vector<Terminal> all;
  for (const Foothold& hold : holds) all.push_back({hold, kMissCost * miss(hold.at)});
  std::ranges::stable_sort(all, {}, &Terminal::cost);
  const double least = all.front().cost;
  for (Terminal& terminal : all) terminal.cost -= least;
  return all;
}

}  // namespace

PathSearch::PathSearch(NavMesh& mesh, PathQuery query)
    : mesh_(&mesh),
      query_(std::move(query)),
      first_clearings_(mesh.statistics().clearings),
      clearings_(first_clearings_) {
  query_.within = std::clamp(query_.within, 0.01, kMostWithin);
  query_.scramble = std::min(query_.scramble, kMostWithin);
}

std::optional<Path> PathSearch::advance(std::int64_t effort) {
  const MeshStatistics& statistics = mesh_->statistics();
  const std::int64_t before = statistics.effort;
  while (statistics.effort - before < effort) {
    if (std::exchange(clearings_, statistics.clearings) != statistics.clearings) {
      if (clearings_ > first_clearings_ + 1) return Path{PathVerdict::kTooFar};
      outward_.reset();
    }
    if (std::optional<Path> path = outward_ ? step() : begin()) return path;
  }
  return std::nullopt;
}

std::optional<Path> PathSearch::begin() {
  const Vec3& from = query_.from;
  const Vec3 to{query_.to.x, query_.to.y, query_.height.value_or(0)};
  if (!is_finite(from)) return Path{PathVerdict::kNoGroundAtStart};
  if (!is_finite(to)) return Path{PathVerdict::kNoGroundAtGoal};

  std::vector<Foothold> near_start;
  for (const double range : {3.0, kStartRange}) {
    const double reach = std::max(range, query_.scramble);
    if (!mesh_->prepare_around(from.xy(), reach)) return std::nullopt;
    near_start = mesh_->footholds(from, reach);
    if (!near_start.empty()) break;
  }
  if (near_start.empty()) return Path{PathVerdict::kNoGroundAtStart};
  if (query_.scramble <= 0) near_start.resize(1);
  if (!mesh_->prepare_around(query_.to, query_.within)) return std::nullopt;
  const std::vector<Foothold> near_goal = mesh_->footholds(to, query_.within);
  if (near_goal.empty()) return Path{PathVerdict::kNoGroundAtGoal};

  const auto starts = terminals(near_start, [&](const Vec3& at) { return distance(at, from); });
  const auto ends = terminals(near_goal, [&](const Vec3& at) {
    return length((at - to).xy()) + (query_.height ? std::abs(at.z - to.z) : 0);
  });
  outward_.emplace(starts, ends, query_.obstacles);
  homeward_.emplace(ends, starts, std::vector<Obstacle>{});
  return std::nullopt;
}

std::optional<Path> PathSearch::step() {
  const std::int64_t before = mesh_->statistics().effort;
  if (homeward_credit_ > 0 && homeward_->state() == Frontier::State::kSearching) {
    homeward_->step(*mesh_);
    homeward_credit_ -= kOutwardShare * (mesh_->statistics().effort - before);
  } else {
    outward_->step(*mesh_);
    homeward_credit_ += mesh_->statistics().effort - before;
  }
  if (outward_->state() == Frontier::State::kArrived) {
    return shape_path(*mesh_, outward_->line(*mesh_), query_.obstacles);
  }
  const bool cut_off = outward_->state() == Frontier::State::kExhausted ||
                       homeward_->state() == Frontier::State::kExhausted;
  return cut_off ? std::optional(Path{PathVerdict::kCutOff}) : std::nullopt;
}

Path find_path(NavMesh& mesh, const PathQuery& query) {
  return *PathSearch(mesh, query).advance(std::numeric_limits<std::int64_t>::max());
}

}  // namespace switchback
