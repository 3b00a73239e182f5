// A circle of ground.
#pragma once

#include "common/core/field.h"
#include "common/core/vec.h"
#include "common/level/height_grid.h"

namespace switchback {

struct Area {
  Vec2 center;
  double radius = 0;

  // Negative outside it.
  double depth_at(Vec2 at) const { return radius - length(at - center); }

  bool operator==(const Area&) const = default;
  void serialize(auto& ar) {
    ar(field("center_m", center, within(kMaxLevelSize).required()),
       field("radius_m", radius, within(1, 1000).required()));
  }
};

}  // namespace switchback
