#include "client/desktop/hud/device_messages.h"

#include "client/desktop/input/action_mapper.h"
#include "client/desktop/ui/key_names.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {

std::optional<std::string> DeviceMessages::take(const ActionMapper& action_mapper) {
  const std::map<int, Device>& devices = action_mapper.devices().plugged_in();
  for (const auto& [id, name] : known_) {
    if (!devices.contains(id)) return tr("hud.hint.unplugged", known_.extract(id).mapped());
  }
  for (const auto& [id, device] : devices) {
    if (!known_.emplace(id, device.name).second) continue;
    if (device.wheel && action_mapper.bindings().sources(Action::kForward, device.kind).empty()) {
      return tr("hud.hint.needs_pedals", device.name, key_name(Action::kHelp));
    }
    return tr("hud.hint.plugged_in", device.name);
  }
  return std::nullopt;
}

}  // namespace switchback::desktop::ui
