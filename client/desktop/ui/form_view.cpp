#include "client/desktop/ui/form_view.h"

#include <SDL.h>

#include <algorithm>
#include <cmath>

#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"
#include "client/desktop/ui/utf8.h"

namespace switchback::desktop {
namespace {

using ui::Font;

constexpr float kLeftEdge = 44;
constexpr float kRightEdge = FormView::kWidth - 44;
constexpr float kInset = 16;
constexpr float kValueLeft = kRightEdge - 236;
constexpr float kValueMiddle = (kValueLeft + kRightEdge) / 2;
constexpr float kLine = 43;
constexpr float kTwoLines = 58;
constexpr float kGap = 5;
constexpr float kHeading = 34;
constexpr ImU32 kDarkColor = IM_COL32(22, 26, 38, 255);
constexpr ImU32 kDimColor = IM_COL32(200, 210, 224, 130);

ImDrawList& canvas() { return *ImGui::GetBackgroundDrawList(); }

// Cut off outside `left` and `right`.
void draw_between(float left, float right, Font font, ImVec2 at, float anchor, ImU32 color,
                  std::string_view text) {
  canvas().PushClipRect({left, at.y - kLine}, {right, at.y + kLine}, true);
  ui::draw_text(font, at, anchor, color, text);
  canvas().PopClipRect();
}

void draw_chevron(ImVec2 tip, float direction, ImU32 color) {
  for (const float side : {-1.0F, 0.0F, 1.0F}) {
    canvas().PathLineTo({tip.x - 6 * direction * std::abs(side), tip.y + 6 * side});
  }
  canvas().PathStroke(color, 0, 2);
}

// The value keeps its room, and the label takes the rest.
void draw_pair(Font font, float y, ImU32 color, const std::string& label,
               const std::string& value) {
  const float right = kRightEdge - kInset;
  const float taken = value.empty() ? 0 : std::min(ui::text_size(font, value).x + 12, 220.0F);
  draw_between(kLeftEdge, right - taken, font, {kLeftEdge + kInset, y}, 0, color, label);
  draw_between(right - taken, kRightEdge, font, {right, y}, 1, color, value);
}

std::string masked(const FormRow& row, std::string_view text) {
  if (!row.secret) return std::string(text);
  std::string dots;
  for (const char byte : text) dots += continues_character(byte) ? "" : "•";
  return dots;
}

// `form` is null unless the row has the focus.
void draw_field(const FormRow& row, float y, const Form* form) {
  const float left = kValueLeft + 10;
  const float right = kRightEdge - 16;
  canvas().AddRectFilled({kValueLeft, y - 17}, {kRightEdge - 6, y + 17},
                         IM_COL32(8, 12, 20, form != nullptr ? 240 : 150), 5);
  const std::size_t caret = form != nullptr ? form->caret(row) : 0;
  const float before = ui::text_size(Font::kBody, masked(row, row.text->substr(0, caret))).x;
  const float start = std::min(left, right - before);
  const bool empty = row.text->empty();
  draw_between(left - 4, right + 4, Font::kBody, {start, y}, 0, empty ? kDimColor : ui::kTextColor,
               empty ? row.value : masked(row, *row.text));
  if (form == nullptr) return;
  const float x = start + before;
  if (form->editing_by_gamepad()) {
    canvas().AddRectFilled({std::max(x - 10, left), y + 10}, {std::max(x, left + 10), y + 13},
                           ui::kAccent);
  } else if (std::fmod(ImGui::GetTime(), 1.0) < 0.65) {
    canvas().AddRectFilled({x, y - 10}, {x + 2, y + 10}, ui::kAccent);
  }
}

void draw_form_row(const FormRow& row, float top, float bottom, const Form* form) {
  const bool focused = form != nullptr;
  const ImU32 color = focused ? kDarkColor : ui::kTextColor;
  const float y = (top + bottom) / 2;
  if (!row.heading.empty()) {
    ui::draw_text(Font::kSmall, {kLeftEdge + 2, top - 15}, 0, ui::kFaintColor, row.heading);
  }
  canvas().AddRectFilled({kLeftEdge, top}, {kRightEdge, bottom},
                         focused ? ui::kAccent : IM_COL32(255, 255, 255, row.primary ? 40 : 18), 7);
  if (!row.sublabel.empty()) {
    draw_pair(Font::kBody, y - 10, color, row.label, row.value);
    draw_pair(Font::kSmall, y + 12, focused ? color : ui::kFaintColor, row.sublabel, row.subvalue);
    return;
  }
  ui::draw_text(Font::kBody, {kLeftEdge + kInset, y}, 0, color, row.label);
  const ImU32 mark = focused ? color : ui::kAccent;
  if (row.text != nullptr) draw_field(row, y, form);
  if (row.swatch) {
    canvas().AddCircleFilled({kValueLeft - 14, y}, 11, ui::kTextColor);
    canvas().AddCircleFilled({kValueLeft - 14, y}, 9.5F, ui::to_im_color(*row.swatch));
  }
  if (row.step) {
    draw_chevron({kValueLeft + 10, y}, -1, mark);
    draw_between(kValueLeft + 24, kRightEdge - 30, Font::kBody, {kValueMiddle - 3, y}, 0.5F, color,
                 row.value);
  }
  if (row.step || row.primary) draw_chevron({kRightEdge - kInset, y}, 1, mark);
}

std::string key_hints(const FormRow& row, const Form& form) {
  if (form.editing_by_gamepad()) return ui::tr("menu.hint.spelling");
  if (form.used_gamepad_last()) {
    return row.forget ? ui::tr("menu.hint.pad_forget") : ui::tr("menu.hint.pad");
  }
  return row.forget ? ui::tr("menu.hint.keys_forget") : ui::tr("menu.hint.keys");
}

// Events count in the window's own units, which are neither pixels nor those of the interface.
ImVec2 pointer_at(std::uint32_t window, int x, int y) {
  int width = 1;
  int height = 1;
  SDL_GetWindowSize(SDL_GetWindowFromID(window), &width, &height);
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  return {screen.x * static_cast<float>(x) / static_cast<float>(width),
          screen.y * static_cast<float>(y) / static_cast<float>(height)};
}

}  // namespace

void FormView::draw(const FormPage& page, const Form& form) {
  const float height = ImGui::GetIO().DisplaySize.y;
  const std::size_t focus = form.focus(page);
  lay_out(page, focus);
  canvas().AddRectFilledMultiColor({0, 0}, {kWidth, height}, IM_COL32(16, 24, 42, 225),
                                   IM_COL32(16, 24, 42, 205), IM_COL32(9, 13, 24, 225),
                                   IM_COL32(9, 13, 24, 245));
  draw_logo(kLeftEdge, 48, kRightEdge - kLeftEdge);
  ui::draw_text(Font::kBody, {kLeftEdge + 2, 122}, 0, ui::kFaintColor, page.title);

  canvas().PushClipRect({0, visible_.top}, {kWidth, visible_.bottom}, true);
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    draw_form_row(page.rows[i], rows_[i].top, rows_[i].bottom, i == focus ? &form : nullptr);
  }
  canvas().PopClipRect();
  const float whole = rows_.back().bottom + scroll_ - visible_.top;
  if (const float room = visible_.bottom - visible_.top; whole > room) {
    const float top = visible_.top + room * scroll_ / whole;
    canvas().AddRectFilled({kRightEdge + 10, top}, {kRightEdge + 14, top + room * room / whole},
                           ui::kTrack, 2);
  }
  const FormRow& row = page.rows[focus];
  ui::draw_text(Font::kSmall, {kLeftEdge + 2, height - 56}, 0, ui::kTextColor, row.help);
  ui::draw_text(Font::kSmall, {kLeftEdge + 2, height - 32}, 0, kDimColor, key_hints(row, form));
}

void FormView::lay_out(const FormPage& page, std::size_t focus) {
  visible_ = {152, ImGui::GetIO().DisplaySize.y - 76};
  rows_.clear();
  float y = visible_.top;
  for (const FormRow& row : page.rows) {
    if (!row.heading.empty()) y += kHeading;
    rows_.push_back({y, y + (row.sublabel.empty() ? kLine : kTwoLines)});
    y = rows_.back().bottom + kGap;
  }
  // As little as keeps the focus in sight.
  scroll_ = std::min({scroll_, rows_[focus].top - visible_.top, y - kGap - visible_.bottom});
  scroll_ = std::max({scroll_, rows_[focus].bottom - visible_.bottom, 0.0F});
  for (Span& row : rows_) row = {row.top - scroll_, row.bottom - scroll_};
}

void FormView::handle(const SDL_Event& event, const FormPage& page, Form& form) const {
  const std::size_t focus = form.focus(page);
  if (event.type == SDL_MOUSEWHEEL && event.wheel.y < 0) form.focus_on(focus + 1);
  if (event.type == SDL_MOUSEWHEEL && event.wheel.y > 0 && focus > 0) form.focus_on(focus - 1);
  const bool clicked = event.type == SDL_MOUSEBUTTONDOWN;
  // A nudge of the mouse must not take the focus from someone who is typing.
  const bool hovered = event.type == SDL_MOUSEMOTION && page.rows[focus].text == nullptr;
  if (!clicked && !hovered) return;
  const ImVec2 at = clicked ? pointer_at(event.button.windowID, event.button.x, event.button.y)
                            : pointer_at(event.motion.windowID, event.motion.x, event.motion.y);
  if (at.x < kLeftEdge || at.x > kRightEdge || at.y < visible_.top || at.y > visible_.bottom)
    return;
  for (std::size_t i = 0; i < std::min(rows_.size(), page.rows.size()); ++i) {
    const FormRow& row = page.rows[i];
    if (at.y < rows_[i].top || at.y > rows_[i].bottom || (hovered && row.text != nullptr)) continue;
    form.focus_on(i);
    if (!clicked || row.text != nullptr) return;
    const bool backward = at.x > kValueLeft - kInset && at.x < kValueMiddle;
    if (event.button.button == SDL_BUTTON_LEFT) form.activate(page, backward ? -1 : 1);
    if (event.button.button == SDL_BUTTON_RIGHT && row.forget) row.forget();
    return;
  }
}

}  // namespace switchback::desktop
