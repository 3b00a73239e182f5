// A word on each gamepad or wheel that comes or goes.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace switchback::desktop {
class Controls;
}

namespace switchback::desktop::ui {

class DeviceNews {
 public:
  // One change since the last call, if there was any.
  std::optional<std::string> take(const Controls& controls);

 private:
  std::map<int, std::string> known_;
};

}  // namespace switchback::desktop::ui
