// Where a line in the world lies in the picture.
#pragma once

#include <optional>

#include "client/desktop/scene/view.h"

namespace switchback::desktop::physics {

// In the units of `View::project`.
struct ProjectedLine {
  Vec2 from;
  Vec2 to;
  bool reaches_end = true;  // false where `to` is only where it leaves the picture
};

// The part that is in the picture and past the near plane, if any.
std::optional<ProjectedLine> project_line(const View& view, const Vec3& from, const Vec3& to);

}  // namespace switchback::desktop::physics
