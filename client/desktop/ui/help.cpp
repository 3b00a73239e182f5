#include "client/desktop/ui/help.h"

#include <SDL_events.h>

#include <algorithm>

#include "client/desktop/control/controls.h"
#include "client/desktop/ui/action_labels.h"
#include "client/desktop/ui/key_names.h"
#include "client/desktop/ui/sheet.h"
#include "client/desktop/ui/words.h"
#include "common/core/log.h"

namespace switchback::desktop::ui {
namespace {

constexpr float kHelpWidth = 1060;
constexpr float kHelpHeight = 670;
constexpr float kColumnGap = 32;
constexpr float kColumnWidth = (kHelpWidth - 2 * kSheetPadding - 2 * kColumnGap) / 3;
constexpr float kHelpPitch = 24;
constexpr ImU32 kDeviceInk = IM_COL32(130, 205, 255, 255);
constexpr std::size_t kMostCaps = 4;

// Of the keyboard, and of whatever else is plugged in.
std::vector<Gesture> gestures_for(const Controls& controls, Role role, Action action) {
  const auto at_hand = [&](DeviceKind kind) {
    return kind == DeviceKind::kKeyboard ||
           std::ranges::any_of(controls.devices().plugged_in(),
                               [&](const auto& entry) { return entry.second.kind == kind; });
  };
  std::vector<Gesture> gestures;
  for (const DeviceKind kind :
       {DeviceKind::kKeyboard, DeviceKind::kGamepad, DeviceKind::kJoystick}) {
    for (const Binding& binding : controls.bindings().list) {
      if (binding.gesture.control.kind == kind && as_used_by(role, binding.action) == action &&
          at_hand(kind))
        gestures.push_back(binding.gesture);
    }
  }
  gestures.resize(std::min(gestures.size(), kMostCaps));
  return gestures;
}

// Like a key's cap, left of `end`. Returns its left edge.
float draw_cap(ImVec2 end, const Gesture& gesture) {
  const std::string name = gesture_name(gesture);
  const bool key = gesture.control.kind == DeviceKind::kKeyboard;
  const float left = end.x - std::max(24.0F, text_size(Font::kSmall, name).x + 14);
  ImGui::GetWindowDrawList()->AddRectFilled({left, end.y - 11}, {end.x, end.y + 11},
                                            IM_COL32(255, 255, 255, 26), key ? 4 : 11);
  put_text(Font::kSmall, {(left + end.x) / 2, end.y}, 0.5F, key ? kAccent : kDeviceInk, name);
  return left;
}

void draw_group(const Controls& controls, Role role, const ActionGroup& group, ImVec2 at) {
  put_text(Font::kSmall, at, 0, kFaintInk, tr(group.title));
  ImGui::GetWindowDrawList()->AddLine({at.x, at.y + 14}, {at.x + kColumnWidth, at.y + 14}, kTrack);
  at.y += 6;
  for (const auto& [action, label] : group.actions) {
    const std::vector<Gesture> gestures = gestures_for(controls, role, action);
    if (gestures.empty()) continue;
    at.y += kHelpPitch;
    put_text(Font::kBody, at, 0, kInk, tr(label));
    float right = at.x + kColumnWidth;
    for (std::size_t i = gestures.size(); i-- > 0;)
      right = draw_cap({right, at.y}, gestures[i]) - 5;
  }
}

}  // namespace

void Help::toggle() {
  open_ = !open_;
  log::info("help is {}", open_ ? "open" : "closed");
}

bool Help::handle(const SDL_Event& event) {
  if (page_ && page_->closed()) page_.reset();
  if (page_) {
    page_->handle(event);
    return true;
  }
  if (!open_) return false;
  const auto pressed = [&](SDL_Keycode key, SDL_GameControllerButton button) {
    return (event.type == SDL_KEYDOWN && event.key.repeat == 0 && event.key.keysym.sym == key) ||
           (event.type == SDL_CONTROLLERBUTTONDOWN && event.cbutton.button == button);
  };
  if (pressed(SDLK_RETURN, SDL_CONTROLLER_BUTTON_Y)) {
    page_.emplace(controls_);
  } else if (pressed(SDLK_ESCAPE, SDL_CONTROLLER_BUTTON_B)) {
    toggle();
  } else if (event.type == SDL_CONTROLLERBUTTONDOWN &&
             event.cbutton.button == SDL_CONTROLLER_BUTTON_BACK) {
    wants_to_leave_ = true;
  } else {
    return false;
  }
  return true;
}

void Help::draw(Role role) {
  if (page_ && !page_->closed()) {
    page_->draw();
    return;
  }
  if (!open_) return;
  const ImVec2 corner = begin_sheet("help", {kHelpWidth, kHelpHeight}, tr("controls.title"));
  const float left = corner.x + kSheetPadding;
  float x = left;
  for (const ActionGroup& group : action_groups()) {
    draw_group(controls_, role, group, {x, corner.y + 84});
    x += kColumnWidth + kColumnGap;
  }
  const std::string& problem = controls_.problem();
  ImGui::SetCursorScreenPos({left, corner.y + kHelpHeight - 110});
  if (problem.empty()) {
    paragraph(tr("controls.help.mouse"), kFaintInk, Font::kSmall);
  } else {
    paragraph(tr("controls.page.not_saved", problem), kAlarm, Font::kSmall);
  }
  draw_buttons({left, corner.y + kHelpHeight - kSheetPadding - 40});
  ImGui::End();
}

void Help::draw_buttons(ImVec2 left) {
  const bool pad = controls_.in_use() == DeviceKind::kGamepad;
  const auto button = [&](int column, std::string_view label, std::string_view key) {
    const ImVec2 at{left.x + static_cast<float>(column) * (kColumnWidth + kColumnGap), left.y};
    const bool clicked = put_button(column, at, {kColumnWidth, 40}, label);
    put_text(Font::kSmall, {at.x + kColumnWidth - 14, at.y + 20}, 1, pad ? kDeviceInk : kAccent,
             key);
    return clicked;
  };
  if (button(0, tr("controls.help.change"), pad ? "Y" : "Enter")) page_.emplace(controls_);
  if (button(1, tr("controls.help.close"), pad ? "B" : "Esc")) toggle();
  if (button(2, tr(has_menu_ ? "controls.help.menu" : "controls.help.quit"), pad ? "Back" : ""))
    wants_to_leave_ = true;
}

}  // namespace switchback::desktop::ui
