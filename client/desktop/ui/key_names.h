// What keys, buttons and axes are called on screen.
#pragma once

#include <string>

#include "client/desktop/input/action.h"

namespace switchback::desktop {
class ActionMapper;
struct InputSource;
}  // namespace switchback::desktop

namespace switchback::desktop::ui {

// While it lives, `key_name` follows these controls and not the defaults. Like `catalog`, it goes
// by way of Dear ImGui's context.
class KeyNames {
 public:
  explicit KeyNames(ActionMapper& action_mapper);
  KeyNames(const KeyNames&) = delete;
  KeyNames& operator=(const KeyNames&) = delete;
  ~KeyNames();

 private:
  ActionMapper* action_mapper_;
};

// Of the action's first binding on the kind of device in use, or else on any.
std::string key_name(Action action);
// A key's is as the user's layout prints it.
std::string source_name(const InputSource& source);

}  // namespace switchback::desktop::ui
