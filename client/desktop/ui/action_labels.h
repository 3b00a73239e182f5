// What actions are called on screen, and the order in which they are listed.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "client/desktop/input/action.h"

namespace switchback::desktop::ui {

struct ActionGroup {
  std::string_view title;  // a key of the catalog
  std::span<const Action> actions;
};

// Every action is in one.
std::array<ActionGroup, 3> action_groups();
std::string label_of(Action action);

}  // namespace switchback::desktop::ui
