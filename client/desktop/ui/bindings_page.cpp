#include "client/desktop/ui/bindings_page.h"

#include <algorithm>
#include <cmath>

#include "client/desktop/ui/control_names.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {
namespace {

constexpr float kBindingsWidth = 1060;
constexpr float kBindingsHeight = 660;
constexpr float kLabelWidth = 196;
constexpr float kColumnPitch = 122;
constexpr float kBindingPitch = 30;
constexpr float kTableWidth = kLabelWidth + 4 * kColumnPitch + 16;
constexpr float kSideWidth = kBindingsWidth - kTableWidth - 3 * kDialogPadding;

struct Column {
  std::string_view title;
  DeviceKind kind;
  std::size_t index = 0;
};
constexpr auto kColumns =
    std::to_array<Column>({{"controls.page.key", DeviceKind::kKeyboard},
                           {"controls.page.other_key", DeviceKind::kKeyboard, 1},
                           {"controls.page.gamepad", DeviceKind::kGamepad},
                           {"controls.page.wheel", DeviceKind::kJoystick}});
// In the order of kAxisSettings.
constexpr auto kSliders = std::to_array<std::string_view>(
    {"controls.page.stick_dead_zone", "controls.page.trigger_dead_zone",
     "controls.page.wheel_dead_zone", "controls.page.pedal_dead_zone", "controls.page.wheel_lock"});
static_assert(kSliders.size() == kAxisSettings.size());
constexpr std::size_t kRestoreRow = kActionCount + kSliders.size();
constexpr std::size_t kDoneRow = kRestoreRow + 1;

ActionMapper::Slot slot_at(std::size_t row, std::size_t column) {
  for (const ActionGroup& group : action_groups()) {
    if (row < group.actions.size())
      return {group.actions[row], kColumns[column].kind, kColumns[column].index};
    row -= group.actions.size();
  }
  return {};
}

void draw_status(const ActionMapper& action_mapper) {
  if (const auto& slot = action_mapper.capturing()) {
    const bool key = slot->kind == DeviceKind::kKeyboard;
    paragraph(
        tr(key ? "controls.page.press_key" : "controls.page.press_device", label_of(slot->action)),
        kAccent);
  } else if (!action_mapper.problem().empty()) {
    paragraph(tr("controls.page.not_saved", action_mapper.problem()), kAlarm, Font::kSmall);
  } else if (const std::optional<Action> other = action_mapper.displaced()) {
    paragraph(tr("controls.page.displaced", label_of(*other)), kAccent);
  } else {
    paragraph(tr("controls.page.choose"), kFaintColor);
  }
}

// Filled between two shares of its width.
void draw_meter(ImVec2 at, std::string_view label, double from, double to) {
  const auto x = [&](double share) {
    return at.x + 140 + (kSideWidth - 140) * static_cast<float>(share);
  };
  dialog_text(Font::kSmall, at, 0, kTextColor, label);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({x(0), at.y - 4}, {x(1), at.y + 4}, kTrack, 4);
  list.AddRectFilled({x(std::min(from, to)) - 1, at.y - 4}, {x(std::max(from, to)) + 1, at.y + 4},
                     kAccent, 4);
}

void draw_devices(const ActionMapper& action_mapper, ImVec2 at) {
  dialog_text(Font::kSmall, at, 0, kFaintColor, tr("controls.page.devices"));
  std::string names;
  for (const auto& [id, device] : action_mapper.devices().plugged_in()) names += device.name + '\n';
  ImGui::SetCursorScreenPos({at.x, at.y + 16});
  ImGui::BeginChild("devices", {kSideWidth, 62});
  paragraph(names.empty() ? tr("controls.page.no_devices") : names, kTextColor, Font::kSmall);
  ImGui::EndChild();
  const double steer = action_mapper.amount(Action::kRight) - action_mapper.amount(Action::kLeft);
  draw_meter({at.x, at.y + 94}, tr("controls.page.steering"), 0.5, 0.5 + steer / 2);
  draw_meter({at.x, at.y + 118}, label_of(Action::kForward), 0,
             action_mapper.amount(Action::kForward));
  draw_meter({at.x, at.y + 142}, label_of(Action::kBackward), 0,
             action_mapper.amount(Action::kBackward));
}

}  // namespace

void BindingsPage::handle(const SDL_Event& event) {
  const bool capturing = action_mapper_.capturing().has_value();
  action_mapper_.handle(event);
  if (capturing) return;
  if (presses(event, SDLK_UP, SDL_CONTROLLER_BUTTON_DPAD_UP, true)) move(-1, 0);
  if (presses(event, SDLK_DOWN, SDL_CONTROLLER_BUTTON_DPAD_DOWN, true)) move(1, 0);
  if (presses(event, SDLK_LEFT, SDL_CONTROLLER_BUTTON_DPAD_LEFT, true)) move(0, -1);
  if (presses(event, SDLK_RIGHT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, true)) move(0, 1);
  if (presses(event, SDLK_RETURN, SDL_CONTROLLER_BUTTON_A)) choose(row_, column_);
  if (presses(event, SDLK_ESCAPE, SDL_CONTROLLER_BUTTON_B)) closed_ = true;
}

void BindingsPage::move(int down, int right) {
  const auto stepped = [](std::size_t from, int step, std::size_t count) {
    return (from + count + static_cast<std::size_t>(step)) % count;
  };
  confirming_ = false;
  scroll_to_focus_ = true;
  row_ = stepped(row_, down, kDoneRow + 1);
  if (row_ < kActionCount) {
    column_ = stepped(column_, right, kColumns.size());
  } else if (row_ < kRestoreRow && right != 0) {
    const AxisSetting& setting = kAxisSettings[row_ - kActionCount];
    double& value = action_mapper_.axes().*setting.value;
    value = std::clamp((std::round(100 * value) + right) / 100, setting.least, setting.most);
    action_mapper_.save();
  }
}

void BindingsPage::choose(std::size_t row, std::size_t column) {
  row_ = row;
  column_ = column;
  action_mapper_.cancel_capture();
  if (row < kActionCount) action_mapper_.capture(slot_at(row, column));
  if (row == kRestoreRow && confirming_) action_mapper_.restore_defaults();
  confirming_ = row == kRestoreRow && !confirming_;
  closed_ = row == kDoneRow;
}

void BindingsPage::draw() {
  const ImVec2 corner =
      begin_dialog("bindings", {kBindingsWidth, kBindingsHeight}, tr("controls.title"));
  const ImVec2 table{corner.x + kDialogPadding, corner.y + 84};
  const float side = table.x + kTableWidth + kDialogPadding;
  const float bottom = corner.y + kBindingsHeight - kDialogPadding;
  draw_table(table, {kTableWidth, bottom - table.y - 70});
  draw_devices(action_mapper_, {side, table.y});
  draw_axes({side, table.y + 180});

  const auto button = [&](std::size_t row, float top, std::string_view label) {
    if (dialog_button(static_cast<int>(row), {side, top}, {kSideWidth, 36}, label, row_ == row))
      choose(row, column_);
  };
  button(kRestoreRow, bottom - 80,
         tr(confirming_ ? "controls.page.confirm" : "controls.page.restore"));
  button(kDoneRow, bottom - 36, tr("controls.page.done"));
  ImGui::SetCursorScreenPos({table.x, bottom - 36});
  ImGui::BeginChild("status", {kTableWidth, 50});
  draw_status(action_mapper_);
  ImGui::EndChild();
  ImGui::End();
}

void BindingsPage::draw_table(ImVec2 at, ImVec2 size) {
  float middle = at.x + kLabelWidth + kColumnPitch / 2 - 3;
  for (const Column& column : kColumns) {
    dialog_text(Font::kSmall, {middle, at.y}, 0.5F, kFaintColor, tr(column.title));
    middle += kColumnPitch;
  }
  ImGui::SetCursorScreenPos({at.x, at.y + 16});
  ImGui::BeginChild("table", size);
  const ImVec2 top = ImGui::GetCursorScreenPos();
  for (std::size_t row = 0; row < kActionCount; ++row) {
    draw_row(row, {top.x, top.y + 2 + kBindingPitch * static_cast<float>(row)});
    if (row == row_ && scroll_to_focus_) ImGui::SetScrollHereY();
  }
  scroll_to_focus_ = false;
  ImGui::EndChild();
}

void BindingsPage::draw_row(std::size_t row, ImVec2 at) {
  const Action action = slot_at(row, 0).action;
  dialog_text(Font::kBody, {at.x, at.y + 13}, 0,
              action_mapper_.amount(action) > 0 ? kAccent : kTextColor, label_of(action));
  for (std::size_t column = 0; column < kColumns.size(); ++column) {
    const ActionMapper::Slot slot = slot_at(row, column);
    const std::vector<InputSource> sources = action_mapper_.bindings().sources(action, slot.kind);
    std::string name = slot.index < sources.size() ? source_name(sources[slot.index]) : "";
    if (action_mapper_.capturing() == slot) name = "…";
    const ImVec2 box{at.x + kLabelWidth + kColumnPitch * static_cast<float>(column), at.y};
    if (dialog_button(static_cast<int>(row * kColumns.size() + column), box,
                      {kColumnPitch - 6, kBindingPitch - 4}, name, row == row_ && column == column_,
                      Font::kSmall))
      choose(row, column);
  }
}

void BindingsPage::draw_axes(ImVec2 at) {
  for (std::size_t i = 0; i < kSliders.size(); ++i, at.y += 55) {
    const AxisSetting& setting = kAxisSettings[i];
    const auto percent = [](double share) { return static_cast<int>(std::lround(100 * share)); };
    double& value = action_mapper_.axes().*setting.value;
    int shown = percent(value);
    dialog_text(Font::kSmall, at, 0, row_ == kActionCount + i ? kAccent : kFaintColor,
                tr(kSliders[i]));
    ImGui::SetCursorScreenPos({at.x, at.y + 11});
    ImGui::SetNextItemWidth(kSideWidth);
    ImGui::PushID(static_cast<int>(kActionCount + i));
    if (ImGui::SliderInt("", &shown, percent(setting.least), percent(setting.most), "%d%%",
                         ImGuiSliderFlags_NoInput))
      value = shown / 100.0;
    if (ImGui::IsItemDeactivatedAfterEdit()) action_mapper_.save();
    ImGui::PopID();
  }
}

}  // namespace switchback::desktop::ui
