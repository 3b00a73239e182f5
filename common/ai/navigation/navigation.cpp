#include "common/ai/navigation/navigation.h"

#include <algorithm>

namespace switchback {

Navigation::Navigation(std::shared_ptr<const CompiledLevel> level,
                       const std::optional<std::string>& folder)
    : geometry_(std::move(level)) {
  if (!folder) return;
  folder_ = *folder + "/navigation";
  digest_ = digest_of(geometry_.level);
}

NavMesh& Navigation::mesh_for(const NavAgent& agent) {
  for (const auto& [its_agent, mesh] : meshes_) {
    if (its_agent == agent) return *mesh;
  }
  auto store = folder_ ? std::make_unique<TileStore>(*folder_, digest_, agent, disk_) : nullptr;
  auto mesh = std::make_unique<NavMesh>(geometry_, agent, budget_, std::move(store));
  return *meshes_.emplace_back(agent, std::move(mesh)).second;
}

void Navigation::begin_tick(const World& world) {
  if (!is_budgeted_ || !budget_.begin_tick(world.tick(), world.tick_rate())) return;
  const std::int64_t for_searches = std::max<std::int64_t>(budget_.left() / 2, 0);
  for (const auto& [agent, mesh] : meshes_) {
    while (budget_.left() > for_searches && mesh->load_requested_tile()) continue;
  }
}

std::optional<Path> Navigation::advance(PathSearch& search, const World& world) {
  begin_tick(world);
  return search.advance(budget_.left());
}

}  // namespace switchback
