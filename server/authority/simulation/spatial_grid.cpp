#include "server/authority/simulation/spatial_grid.h"

#include <cmath>
#include <numeric>

#include "common/core/box.h"

namespace switchback {

void SpatialGrid::rebuild(const WorldState& state) {
  by_index_.clear();
  links_.clear();
  for (const VehicleState& vehicle : state.vehicles) {
    const auto index = static_cast<std::uint32_t>(by_index_.size());
    by_index_.push_back({vehicle.id, index, vehicle.body.position, vehicle.body.velocity});
    vehicle.for_each_joined([&](VehicleId id) {
      const VehicleState* other = state.find(id);
      if (other == nullptr) return;
      const auto other_index = static_cast<std::uint32_t>(other - state.vehicles.data());
      links_.emplace_back(index, other_index);
      links_.emplace_back(other_index, index);
    });
  }
  std::ranges::sort(links_);
  fit_grid();
  sort_into_cells();
}

std::span<const SpatialGrid::Link> SpatialGrid::links_of(std::uint32_t index) const {
  return std::ranges::equal_range(links_, index, {}, &Link::first);
}

// A square around all the vehicles, with about as many cells as there are of them.
void SpatialGrid::fit_grid() {
  Vec2 least{Box::kFar, Box::kFar};
  Vec2 most{-Box::kFar, -Box::kFar};
  double fastest = 0;
  for (const VehicleLocation& each : by_index_) {
    least = {std::min(least.x, each.position.x), std::min(least.y, each.position.y)};
    most = {std::max(most.x, each.position.x), std::max(most.y, each.position.y)};
    fastest = std::max(fastest, length_squared(each.velocity));
  }
  top_speed_ = std::sqrt(fastest);
  side_ = 1 + static_cast<std::size_t>(std::sqrt(static_cast<double>(by_index_.size())));
  corner_ = least;
  cells_per_meter_ =
      static_cast<double>(side_) / std::max({1.0, most.x - least.x, most.y - least.y});
}

void SpatialGrid::sort_into_cells() {
  const auto cell_of = [&](const VehicleLocation& each) {
    return line_of(each.position.y - corner_.y) * side_ + line_of(each.position.x - corner_.x);
  };
  starts_.assign(side_ * side_ + 1, 0);
  for (const VehicleLocation& each : by_index_) ++starts_[cell_of(each)];
  // Each is now its cell's end, and falls to its start as the cell fills.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  by_cell_.resize(by_index_.size());
  for (const VehicleLocation& each : by_index_) by_cell_[--starts_[cell_of(each)]] = each;
}

}  // namespace switchback
