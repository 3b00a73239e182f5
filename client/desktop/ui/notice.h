// A card in the middle of the window that says why nobody is driving yet, or any longer.
#pragma once

#include <optional>
#include <string>

namespace switchback::desktop::ui {

struct Notice {
  std::string title;
  std::string detail;
  std::string keys;                // what the user can do
  std::optional<double> progress;  // from 0 to 1
};

void draw_notice(const Notice& notice);

}  // namespace switchback::desktop::ui
