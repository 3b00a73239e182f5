// Name tags over vehicles, each with a dot of its vehicle's paint.
#pragma once

#include <string>
#include <vector>

#include "client/desktop/hud/hud.h"

namespace switchback::desktop::ui {

struct NameTag {
  Vec3 point;  // just over the roof
  std::string names;
  Color color;
};

// One for each shown vehicle with someone in it, but for `own`.
std::vector<NameTag> name_tags(const HudFrame& frame, VehicleId own);
// Far tags fade out, and of two that overlap the nearer shows.
void draw_name_tags(const View& view, std::vector<NameTag> tags);

}  // namespace switchback::desktop::ui
