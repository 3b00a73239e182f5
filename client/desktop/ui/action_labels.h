// What actions are called on screen, and the order in which they are listed.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "client/desktop/control/action.h"

namespace switchback::desktop::ui {

// Labels and titles are keys of the catalog.
struct ActionLabel {
  Action action{};
  std::string_view label;
};

struct ActionGroup {
  std::string_view title;
  std::span<const ActionLabel> actions;
};

// Every action is in one.
std::array<ActionGroup, 3> action_groups();
std::string_view label_of(Action action);

}  // namespace switchback::desktop::ui
