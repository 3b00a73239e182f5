#include "client/desktop/ui/help_overlay.h"

#include <algorithm>

#include "client/desktop/ui/control_names.h"
#include "client/desktop/ui/dialog.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {
namespace {

constexpr float kHelpWidth = 1060;
constexpr float kHelpHeight = 670;
constexpr float kColumnGap = 32;
constexpr float kColumnWidth = (kHelpWidth - 2 * kDialogPadding - 2 * kColumnGap) / 3;
constexpr float kHelpPitch = 24;
constexpr ImU32 kDeviceColor = IM_COL32(130, 205, 255, 255);
constexpr std::size_t kMaxKeycaps = 4;

// Of the keyboard, and of whatever else is plugged in.
std::vector<InputSource> sources_for(const ActionMapper& action_mapper, ControlScheme scheme,
                                     Action action) {
  const auto is_available = [&](DeviceKind kind) {
    return kind == DeviceKind::kKeyboard ||
           std::ranges::any_of(action_mapper.devices().plugged_in(),
                               [&](const auto& entry) { return entry.second.kind == kind; });
  };
  std::vector<InputSource> sources;
  for (const DeviceKind kind :
       {DeviceKind::kKeyboard, DeviceKind::kGamepad, DeviceKind::kJoystick}) {
    for (const Binding& binding : action_mapper.bindings().list) {
      if (binding.source.control.kind == kind && remap_action(scheme, binding.action) == action &&
          is_available(kind))
        sources.push_back(binding.source);
    }
  }
  sources.resize(std::min(sources.size(), kMaxKeycaps));
  return sources;
}

// Like a key's cap, left of `end`. Returns its left edge.
float draw_keycap(ImVec2 end, const InputSource& source) {
  const std::string name = source_name(source);
  const bool key = source.control.kind == DeviceKind::kKeyboard;
  const float left = end.x - std::max(24.0F, text_size(Font::kSmall, name).x + 14);
  ImGui::GetWindowDrawList()->AddRectFilled({left, end.y - 11}, {end.x, end.y + 11},
                                            IM_COL32(255, 255, 255, 26), key ? 4 : 11);
  dialog_text(Font::kSmall, {(left + end.x) / 2, end.y}, 0.5F, key ? kAccent : kDeviceColor, name);
  return left;
}

void draw_group(const ActionMapper& action_mapper, ControlScheme scheme, const ActionGroup& group,
                ImVec2 at) {
  dialog_text(Font::kSmall, at, 0, kFaintColor, tr(group.title));
  ImGui::GetWindowDrawList()->AddLine({at.x, at.y + 14}, {at.x + kColumnWidth, at.y + 14}, kTrack);
  at.y += 6;
  for (const Action action : group.actions) {
    const std::vector<InputSource> sources = sources_for(action_mapper, scheme, action);
    if (sources.empty()) continue;
    at.y += kHelpPitch;
    dialog_text(Font::kBody, at, 0, kTextColor, label_of(action));
    float right = at.x + kColumnWidth;
    for (std::size_t i = sources.size(); i-- > 0;)
      right = draw_keycap({right, at.y}, sources[i]) - 5;
  }
}

}  // namespace

bool HelpOverlay::handle(const SDL_Event& event) {
  if (page_ && page_->closed()) page_.reset();
  if (page_) {
    page_->handle(event);
    return true;
  }
  if (!open_) return false;
  if (presses(event, SDLK_RETURN, SDL_CONTROLLER_BUTTON_Y)) {
    page_.emplace(action_mapper_);
  } else if (presses(event, SDLK_ESCAPE, SDL_CONTROLLER_BUTTON_B)) {
    toggle();
  } else if (event.type == SDL_CONTROLLERBUTTONDOWN &&
             event.cbutton.button == SDL_CONTROLLER_BUTTON_BACK) {
    wants_to_leave_ = true;
  } else {
    return false;
  }
  return true;
}

void HelpOverlay::draw(ControlScheme scheme) {
  if (page_ && !page_->closed()) {
    page_->draw();
    return;
  }
  if (!open_) return;
  const ImVec2 corner = begin_dialog("help", {kHelpWidth, kHelpHeight}, tr("controls.title"));
  const float left = corner.x + kDialogPadding;
  float x = left;
  for (const ActionGroup& group : action_groups()) {
    draw_group(action_mapper_, scheme, group, {x, corner.y + 84});
    x += kColumnWidth + kColumnGap;
  }
  const std::string& problem = action_mapper_.problem();
  ImGui::SetCursorScreenPos({left, corner.y + kHelpHeight - 110});
  if (problem.empty()) {
    paragraph(tr("controls.help.mouse"), kFaintColor, Font::kSmall);
  } else {
    paragraph(tr("controls.page.not_saved", problem), kAlarm, Font::kSmall);
  }
  draw_buttons({left, corner.y + kHelpHeight - kDialogPadding - 40});
  ImGui::End();
}

void HelpOverlay::draw_buttons(ImVec2 left) {
  const bool pad = action_mapper_.in_use() == DeviceKind::kGamepad;
  const auto button = [&](int column, std::string_view label, std::string_view key) {
    const ImVec2 at{left.x + static_cast<float>(column) * (kColumnWidth + kColumnGap), left.y};
    const bool clicked = dialog_button(column, at, {kColumnWidth, 40}, label);
    dialog_text(Font::kSmall, {at.x + kColumnWidth - 14, at.y + 20}, 1,
                pad ? kDeviceColor : kAccent, key);
    return clicked;
  };
  if (button(0, tr("controls.help.change"), pad ? "Y" : "Enter")) page_.emplace(action_mapper_);
  if (button(1, tr("controls.help.close"), pad ? "B" : "Esc")) toggle();
  if (button(2, tr(has_menu_ ? "controls.help.menu" : "controls.help.quit"), pad ? "Back" : ""))
    wants_to_leave_ = true;
}

}  // namespace switchback::desktop::ui
