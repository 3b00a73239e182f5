// What a driver sees over the world: instruments, names, keys and hints.
#pragma once

#include <string_view>

#include "client/desktop/scene/view.h"
#include "common/vehicle/outline.h"
#include "common/vehicle/telemetry.h"

namespace switchback::desktop::ui {

// Speed, revs and gear.
void draw_dial(const Telemetry& telemetry, const Outline& outline);
// Over a point of the world, unless that is far away.
void draw_name_tag(const View& view, const Vec3& point, std::string_view name);
void draw_help_line(bool spectating);
// One line, high in the middle.
void draw_hint(std::string_view text);

}  // namespace switchback::desktop::ui
