// What a driver sees over the world: instruments, names, keys and hints.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "client/desktop/control/post.h"
#include "client/desktop/scene/dial.h"
#include "client/desktop/scene/view.h"

namespace switchback::desktop::ui {

struct NameTag {
  Vec3 point;
  std::string_view name;
};

void draw_dial(const Dial& dial);
// Over the dial.
void draw_seat_line(std::string_view text);
// On the point of the world that a barrel points at.
void draw_sight(const View& view, const Vec3& point);
// Each over its point of the world, unless that is far away or a nearer tag is in the way.
void draw_name_tags(const View& view, std::vector<NameTag> tags);
// A line of these keys, over one of the client's own.
void draw_help(std::span<const KeyHint> hints);
// One line, high in the middle.
void draw_hint(std::string_view text);

}  // namespace switchback::desktop::ui
