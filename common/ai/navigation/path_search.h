// Finds a cheap way over a navigation mesh, at once or spread over ticks.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "common/ai/navigation/a_star_search.h"
#include "common/ai/navigation/nav_mesh.h"
#include "common/ai/navigation/path.h"

namespace switchback {

class PathSearch {
 public:
  // The mesh must outlive it.
  PathSearch(NavMesh& mesh, PathQuery query);

  // Works until it has the answer or has spent `effort` (see PlanningBudget), which it overdraws by
  // one tile, or the smoothing of its path, at most.
  std::optional<Path> advance(std::int64_t effort);

 private:
  std::optional<Path> begin();
  std::optional<Path> step();
  void start_smoothing();

  NavMesh* mesh_;
  PathQuery query_;
  int first_evictions_;
  int evictions_;
  std::optional<AStarSearch> forward_;
  // A slower search from the goal, which soon runs out of ground if the goal is on an island.
  std::optional<AStarSearch> backward_;
  std::int64_t backward_credit_ = 0;
  std::shared_ptr<std::optional<Path>> smoothed_;  // filled in once the budget has paid for it
};

// At once, on a mesh whose budget has no limit.
Path find_path(NavMesh& mesh, const PathQuery& query);

}  // namespace switchback
