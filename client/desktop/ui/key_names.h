// What keys, buttons and axes are called on screen.
#pragma once

#include <string>

#include "client/desktop/control/action.h"

namespace switchback::desktop {
class Controls;
struct Gesture;
}  // namespace switchback::desktop

namespace switchback::desktop::ui {

// While it lives, `key_name` follows these controls and not the defaults. Like `words`, it goes by
// way of Dear ImGui's context.
class KeyNames {
 public:
  explicit KeyNames(Controls& controls);
  KeyNames(const KeyNames&) = delete;
  KeyNames& operator=(const KeyNames&) = delete;
  ~KeyNames();

 private:
  Controls* controls_;
};

// Of the action's first binding on the kind of device in use, or else on any.
std::string key_name(Action action);
// A key's is as the user's layout prints it.
std::string gesture_name(const Gesture& gesture);

}  // namespace switchback::desktop::ui
