// What actions, keys, buttons and axes are called on screen.
#pragma once

#include <span>
#include <string>

#include "client/desktop/input/bindings.h"

namespace switchback::desktop::ui {

struct ActionGroup {
  std::string_view title;  // a key of the catalog
  std::span<const Action> actions;
};

// Every action, in the order in which they are listed.
std::array<ActionGroup, 3> action_groups();
std::string label_of(Action action);
// Of the action's first binding on the kind of device in use, or else on any.
std::string key_name(Action action);
// A key's is as the user's layout prints it.
std::string source_name(const InputSource& source);

}  // namespace switchback::desktop::ui
