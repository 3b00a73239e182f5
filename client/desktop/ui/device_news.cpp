#include "client/desktop/ui/device_news.h"

#include "client/desktop/control/controls.h"
#include "client/desktop/ui/key_names.h"
#include "client/desktop/ui/words.h"

namespace switchback::desktop::ui {

std::optional<std::string> DeviceNews::take(const Controls& controls) {
  const std::map<int, Device>& devices = controls.devices().plugged_in();
  for (const auto& [id, name] : known_) {
    if (!devices.contains(id)) return tr("hud.hint.unplugged", known_.extract(id).mapped());
  }
  for (const auto& [id, device] : devices) {
    if (!known_.emplace(id, device.name).second) continue;
    if (device.wheel && controls.bindings().gestures(Action::kForward, device.kind).empty()) {
      return tr("hud.hint.needs_pedals", device.name, key_name(Action::kHelp));
    }
    return tr("hud.hint.plugged_in", device.name);
  }
  return std::nullopt;
}

}  // namespace switchback::desktop::ui
