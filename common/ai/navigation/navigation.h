// A level's navigation meshes, one for each class of vehicle, and the work that they may take.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/ai/navigation/nav_mesh.h"
#include "common/ai/navigation/path_search.h"
#include "common/platform/work_queue.h"
#include "common/sim/world.h"

namespace switchback {

class Navigation {
 public:
  // With a folder, tiles are kept in its "navigation" for later runs.
  explicit Navigation(std::shared_ptr<const CompiledLevel> level,
                      const std::optional<std::string>& folder = std::nullopt);
  // Compiles a copy of the level. To share a world's, pass `World::compiled_level`.
  explicit Navigation(const Level& level, const std::optional<std::string>& folder = std::nullopt)
      : Navigation(std::make_shared<const CompiledLevel>(std::make_shared<const Level>(level)),
                   folder) {}

  NavMesh& mesh_for(const NavAgent& agent);

  // Renews the budget that all the meshes share, and builds tiles that they have been asked for. A
  // second call in one tick does nothing.
  void begin_tick(const World& world);
  // Advances a search on one of those meshes by what is left of this tick's budget.
  std::optional<Path> advance(PathSearch& search, const World& world);
  const PlanningBudget& budget() const { return budget_; }
  // Before the first tick. A search then ends in the tick that it begins, whichever tiles have been
  // built.
  void remove_budget() { is_budgeted_ = false; }

 private:
  static constexpr std::size_t kMaxDiskJobs = 4096;

  NavGeometry geometry_;
  std::optional<std::string> folder_;
  Digest digest_{};
  std::vector<std::pair<NavAgent, std::unique_ptr<NavMesh>>> meshes_;
  bool is_budgeted_ = true;
  // Their threads use the meshes, and so end first.
  WorkQueue disk_{kMaxDiskJobs};
  PlanningBudget budget_;
};

}  // namespace switchback
