// The minimap's colors, for square cells that are fixed to the world.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "common/core/vec.h"

namespace switchback {
struct CompiledLevel;
}

namespace switchback::desktop::ui {

// The sRGB color of the square of side `cell` around a point: its topmost surfaces, or water by its
// depth, with hills and buildings lit from the northwest. Beyond the level it is dark.
Vec3 map_color(const CompiledLevel& level, Vec2 at, double cell);

// Remembers the cells around the viewer, so that a frame looks up only those that come into view.
class MapColors {
 public:
  static constexpr int kSide = 81;  // cells

  // Call it first in each frame.
  void use_level(const std::shared_ptr<const CompiledLevel>& level);
  // Meters from the map's middle to its rim. It is less on a small level.
  double range() const { return range_; }
  // The cells reach just past the rim, wherever in the middle one the viewer is.
  double cell() const { return 2 * range_ / (kSide - 3); }
  // Of the cell at `column` and `row` times that.
  const Vec3& at(int column, int row);

 private:
  struct Cell {
    std::optional<std::pair<int, int>> place;
    Vec3 color;
  };

  std::shared_ptr<const CompiledLevel> level_;
  double range_ = 0;
  std::vector<Cell> cells_;  // wrapped around both ways
};

}  // namespace switchback::desktop::ui
