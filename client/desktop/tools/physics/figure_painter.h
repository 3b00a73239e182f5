// Draws a figure over the picture.
#pragma once

#include <imgui.h>

#include <bitset>
#include <optional>

#include "client/desktop/scene/view.h"
#include "client/desktop/tools/physics/figure.h"

namespace switchback::desktop::physics {

using Layers = std::bitset<kLayerCount>;

// In the units of `View::project`.
struct ProjectedLine {
  Vec2 from;
  Vec2 to;
  bool reaches_end = true;  // false where `to` is only where it leaves the picture
};

// The part of a line in the world that is in the picture and past the near plane, if any.
std::optional<ProjectedLine> project_line(const View& view, const Vec3& from, const Vec3& to);
ImU32 layer_color(Layer layer, Emphasis emphasis = Emphasis::kPlain);
void paint_figure(const Figure& figure, const Layers& shown, const View& view);

}  // namespace switchback::desktop::physics
