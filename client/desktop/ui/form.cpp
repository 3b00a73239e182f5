#include "client/desktop/ui/form.h"

#include <SDL.h>

#include <algorithm>
#include <memory>
#include <string_view>

#include "client/desktop/ui/utf8.h"
#include "common/core/assert.h"
#include "common/core/text.h"

namespace switchback::desktop {
namespace {

// Of 32,767. The gap between them keeps a trembling stick from counting twice.
constexpr int kStickPushed = 20'000;
constexpr int kStickReleased = 10'000;
constexpr std::string_view kGamepadLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ _-:.0123456789";

std::string first_line_of_clipboard() {
  const std::unique_ptr<char, void (*)(void*)> pasted(SDL_GetClipboardText(), SDL_free);
  const std::string text = pasted ? pasted.get() : "";
  return text.substr(0, text.find_first_of("\r\n"));
}

}  // namespace

void Form::handle(const SDL_Event& event, const FormPage& page) {
  if (event.type == SDL_KEYDOWN) {
    press_key(event.key.keysym.sym, event.key.keysym.mod, event.key.repeat != 0, page);
  }
  if (event.type == SDL_TEXTINPUT) insert(event.text.text, page.rows[focus(page)]);
  if (event.type == SDL_CONTROLLERBUTTONDOWN) press_button(event.cbutton.button, page);
  if (event.type == SDL_CONTROLLERAXISMOTION) move_stick(event.caxis.axis, event.caxis.value, page);
}

void Form::activate(const FormPage& page, int direction) {
  const FormRow& row = page.rows[focus(page)];
  if (row.accept) {
    row.accept();
  } else if (row.step) {
    row.step(direction);
  } else {
    focus_on((focus(page) + 1) % page.rows.size());
  }
}

void Form::focus_on(std::size_t row) {
  focus_ = row;
  caret_ = std::string::npos;
  editing_by_gamepad_ = false;
}

std::size_t Form::focus(const FormPage& page) const {
  SB_ASSERT(!page.rows.empty());
  return std::min(focus_, page.rows.size() - 1);
}

std::size_t Form::caret(const FormRow& row) const {
  SB_ASSERT(row.text != nullptr);
  return std::min(caret_, row.text->size());
}

void Form::press_key(int key, unsigned modifiers, bool repeated, const FormPage& page) {
  gamepad_ = false;
  editing_by_gamepad_ = false;
  const FormRow& row = page.rows[focus(page)];
  if (row.text != nullptr && edit(key, modifiers, row)) return;
  if (key == SDLK_TAB)
    navigate((modifiers & KMOD_SHIFT) != 0 ? Navigation::kUp : Navigation::kDown, page);
  if (key == SDLK_UP) navigate(Navigation::kUp, page);
  if (key == SDLK_DOWN) navigate(Navigation::kDown, page);
  if (key == SDLK_LEFT) navigate(Navigation::kLeft, page);
  if (key == SDLK_RIGHT) navigate(Navigation::kRight, page);
  if (repeated) return;
  if (key == SDLK_RETURN || key == SDLK_KP_ENTER) navigate(Navigation::kAccept, page);
  if (key == SDLK_ESCAPE) navigate(Navigation::kBack, page);
  if (key == SDLK_DELETE) navigate(Navigation::kForget, page);
}

bool Form::edit(int key, unsigned modifiers, const FormRow& row) {
  std::string& text = *row.text;
  const bool control = (modifiers & KMOD_CTRL) != 0;
  const std::size_t at = caret(row);
  const std::size_t before = control ? 0 : character_before(text, at);
  const std::size_t after = control ? text.size() : character_after(text, at);
  switch (key) {
    case SDLK_BACKSPACE:
      text.erase(before, at - before);
      [[fallthrough]];
    case SDLK_LEFT:
      caret_ = before;
      return true;
    case SDLK_DELETE:
      text.erase(at, after - at);
      return true;
    case SDLK_RIGHT:
      caret_ = after;
      return true;
    case SDLK_HOME:
    case SDLK_END:
      caret_ = key == SDLK_HOME ? 0 : text.size();
      return true;
    default:
      if (key == SDLK_v && control) insert(first_line_of_clipboard(), row);
      return false;
  }
}

void Form::insert(const std::string& typed, const FormRow& row) {
  if (row.text == nullptr) return;
  for (std::size_t from = 0, to = 0; from < typed.size(); from = to) {
    to = character_after(typed, from);
    const std::string letter = typed.substr(from, to - from);
    if (row.text->size() + letter.size() > row.max_size) return;
    if (printable(letter) != letter) continue;
    const std::size_t at = caret(row);
    row.text->insert(at, letter);
    caret_ = at + letter.size();
  }
}

void Form::press_button(int button, const FormPage& page) {
  if (button == SDL_CONTROLLER_BUTTON_DPAD_UP) navigate_by_gamepad(Navigation::kUp, page);
  if (button == SDL_CONTROLLER_BUTTON_DPAD_DOWN) navigate_by_gamepad(Navigation::kDown, page);
  if (button == SDL_CONTROLLER_BUTTON_DPAD_LEFT) navigate_by_gamepad(Navigation::kLeft, page);
  if (button == SDL_CONTROLLER_BUTTON_DPAD_RIGHT) navigate_by_gamepad(Navigation::kRight, page);
  if (button == SDL_CONTROLLER_BUTTON_A) navigate_by_gamepad(Navigation::kAccept, page);
  if (button == SDL_CONTROLLER_BUTTON_B) navigate_by_gamepad(Navigation::kBack, page);
  if (button == SDL_CONTROLLER_BUTTON_X) navigate_by_gamepad(Navigation::kForget, page);
}

void Form::move_stick(int axis, int value, const FormPage& page) {
  const bool across = axis == SDL_CONTROLLER_AXIS_LEFTX;
  if (!across && axis != SDL_CONTROLLER_AXIS_LEFTY) return;
  int& held = across ? stick_x_ : stick_y_;
  if (value * held < kStickReleased) held = 0;
  if (held != 0 || std::abs(value) < kStickPushed) return;
  held = value > 0 ? 1 : -1;
  const Navigation sideways = held > 0 ? Navigation::kRight : Navigation::kLeft;
  const Navigation upright = held > 0 ? Navigation::kDown : Navigation::kUp;
  navigate_by_gamepad(across ? sideways : upright, page);
}

void Form::navigate_by_gamepad(Navigation how, const FormPage& page) {
  gamepad_ = true;
  const FormRow& row = page.rows[focus(page)];
  if (row.text != nullptr && editing_by_gamepad_) {
    edit_by_gamepad(how, row);
  } else if (row.text != nullptr && how == Navigation::kAccept) {
    editing_by_gamepad_ = true;
    caret_ = std::string::npos;
  } else {
    navigate(how, page);
  }
}

void Form::navigate(Navigation how, const FormPage& page) {
  const std::size_t count = page.rows.size();
  const std::size_t at = focus(page);
  const FormRow& row = page.rows[at];
  if (how == Navigation::kUp) focus_on((at + count - 1) % count);
  if (how == Navigation::kDown) focus_on((at + 1) % count);
  if (how == Navigation::kLeft && row.step) row.step(-1);
  if (how == Navigation::kRight && row.step) row.step(1);
  if (how == Navigation::kAccept) activate(page);
  if (how == Navigation::kBack && page.back) page.back();
  if (how == Navigation::kForget && row.forget) row.forget();
}

// As on an arcade machine: right adds a letter, up and down change it, and left takes it away.
void Form::edit_by_gamepad(Navigation how, const FormRow& row) {
  std::string& text = *row.text;
  const std::size_t count = kGamepadLetters.size();
  const std::size_t last = text.empty() ? std::string::npos : kGamepadLetters.find(text.back());
  const bool turns = how == Navigation::kUp || how == Navigation::kDown;
  if (how == Navigation::kAccept || how == Navigation::kBack) editing_by_gamepad_ = false;
  if (turns || how == Navigation::kLeft) text.erase(character_before(text, text.size()));
  if ((!turns && how != Navigation::kRight) || text.size() >= row.max_size) return;
  const std::size_t onward = how == Navigation::kUp ? 1 : count - 1;
  text += kGamepadLetters[last == std::string::npos ? 0 : (last + (turns ? onward : 0)) % count];
}

}  // namespace switchback::desktop
