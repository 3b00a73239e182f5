// What the menu shows beside its rows.
#pragma once

#include <string>

namespace switchback::desktop {

struct Preview {
  std::string vehicle;  // on the turntable
  std::string level;    // if any, in the turntable's place
  // On a card at the bottom.
  std::string title;
  std::string description;
  std::string error;
};

}  // namespace switchback::desktop
