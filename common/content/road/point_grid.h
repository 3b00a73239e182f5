// Finds the points near a place, at a cost that follows how many there are.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "common/core/vec.h"

namespace switchback {

class PointGrid {
 public:
  PointGrid(std::span<const Vec2> points, double reach) : reach_(reach) {
    for (std::size_t i = 0; i < points.size(); ++i) entries_.emplace_back(cell_of(points[i]), i);
    std::ranges::sort(entries_);
  }

  // Calls `visit` with the index of each point within the reach, and of some beyond it.
  template <class Visit>
  void for_each_near(Vec2 at, const Visit& visit) const {
    const auto [column, row] = cell_of(at);
    for (std::int32_t near = column - 1; near <= column + 1; ++near) {
      for (const Entry& entry : between({near, row - 1}, {near, row + 1})) visit(entry.second);
    }
  }

  // About how many visits it takes to search around every point.
  double cost() const {
    double visits = 0;
    for (const Entry& entry : entries_)
      visits += 3 * static_cast<double>(between(entry.first, entry.first).size());
    return visits;
  }

 private:
  using Cell = std::pair<std::int32_t, std::int32_t>;
  using Entry = std::pair<Cell, std::size_t>;

  Cell cell_of(Vec2 at) const {
    return {static_cast<std::int32_t>(std::floor(at.x / reach_)),
            static_cast<std::int32_t>(std::floor(at.y / reach_))};
  }
  std::span<const Entry> between(Cell first, Cell last) const {
    return {std::ranges::lower_bound(entries_, first, {}, &Entry::first),
            std::ranges::upper_bound(entries_, last, {}, &Entry::first)};
  }

  double reach_;
  std::vector<Entry> entries_;  // sorted
};

}  // namespace switchback
