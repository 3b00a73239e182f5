// The size of a window or a picture.
#pragma once

namespace switchback::desktop {

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

}  // namespace switchback::desktop
