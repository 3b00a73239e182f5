#include "common/sim/world_data.h"

#include <algorithm>
#include <functional>

namespace switchback {

const std::shared_ptr<const TaskScheduler>& calling_thread_alone() {
  static const auto kScheduler = std::make_shared<const TaskScheduler>();
  return kScheduler;
}

std::ptrdiff_t VehicleStore::index_of(VehicleId id) const {
  return std::ranges::lower_bound(ids_, id) - ids_.begin();
}

void VehicleStore::restore(const WorldState& state) {
  state_ = state;
  ids_.clear();
  for (const VehicleState& vehicle : state.vehicles) ids_.push_back(vehicle.id);
  SB_ASSERT(std::ranges::adjacent_find(ids_, std::greater_equal{}) == ids_.end());
  inputs_.assign(ids_.size(), std::nullopt);
}

void VehicleStore::put(const VehicleState& vehicle) {
  if (VehicleState* known = find(vehicle.id)) {
    *known = vehicle;
    return;
  }
  const std::ptrdiff_t index = index_of(vehicle.id);
  ids_.insert(ids_.begin() + index, vehicle.id);
  inputs_.emplace(inputs_.begin() + index);
  state_.vehicles.insert(state_.vehicles.begin() + index, vehicle);
}

void VehicleStore::erase(VehicleId id) {
  SB_ASSERT(find(id) != nullptr);
  const std::ptrdiff_t index = index_of(id);
  ids_.erase(ids_.begin() + index);
  inputs_.erase(inputs_.begin() + index);
  state_.vehicles.erase(state_.vehicles.begin() + index);
}

void VehicleStore::set_input(VehicleId id, const Input& input) {
  // Callers tend to go in order of id, which saves the search.
  const std::size_t next = last_input_ + 1;
  const bool follows = next < ids_.size() && ids_[next] == id;
  const std::size_t index = follows ? next : static_cast<std::size_t>(index_of(id));
  if (index == ids_.size() || ids_[index] != id) return;
  sanitize(inputs_[index].emplace(input));
  last_input_ = index;
}

}  // namespace switchback
