// Where every vehicle is at one moment, in a grid, and what each is joined to.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "common/world/world_state.h"

namespace switchback {

// What interest needs of a vehicle, packed closely since it is scanned for many clients.
struct VehicleLocation {
  VehicleId id = kNoVehicle;
  std::uint32_t index = 0;  // among the world's vehicles
  Vec3 position;
  Vec3 velocity;
};

class SpatialGrid {
 public:
  using Link = std::pair<std::uint32_t, std::uint32_t>;  // of indices

  void rebuild(const WorldState& state);

  double top_speed() const { return top_speed_; }
  // Each hitch, rope and hold, both ways round and in order.
  std::span<const Link> links() const { return links_; }
  std::span<const Link> links_of(std::uint32_t index) const;

  // Visits each vehicle within `radius` of a place, and some that are farther, in no useful order.
  template <class Visit>
  void for_each_near(const Vec3& place, double radius, const Visit& visit) const {
    const std::size_t west = line_of(place.x - radius - corner_.x);
    const std::size_t east = line_of(place.x + radius - corner_.x);
    const std::size_t north = line_of(place.y + radius - corner_.y);
    for (std::size_t row = line_of(place.y - radius - corner_.y); row <= north; ++row) {
      const std::uint32_t end = starts_[row * side_ + east + 1];
      for (std::uint32_t i = starts_[row * side_ + west]; i < end; ++i) visit(by_cell_[i]);
    }
  }

 private:
  // The row or column at this many meters from the corner. NaN gives 0.
  std::size_t line_of(double meters) const {
    const double line = meters * cells_per_meter_;
    return line > 0 ? static_cast<std::uint32_t>(std::min(line, static_cast<double>(side_ - 1)))
                    : 0;
  }
  void fit_grid();
  void sort_into_cells();

  std::vector<VehicleLocation> by_index_;
  std::vector<VehicleLocation> by_cell_;     // row by row
  std::vector<std::uint32_t> starts_{0, 0};  // of each cell in that, and then the end
  std::size_t side_ = 1;                     // cells
  Vec2 corner_;
  double cells_per_meter_ = 1;
  double top_speed_ = 0;
  std::vector<Link> links_;
};

}  // namespace switchback
