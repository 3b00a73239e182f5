// A message for each gamepad or wheel that comes or goes.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace switchback::desktop {
class ActionMapper;
}

namespace switchback::desktop::ui {

class DeviceMessages {
 public:
  // One change since the last call, if there was any.
  std::optional<std::string> take(const ActionMapper& action_mapper);

 private:
  std::map<int, std::string> known_;
};

}  // namespace switchback::desktop::ui
