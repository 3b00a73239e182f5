// A page of the menu as rows, and what keys and gamepads do to them.
//
// Dear ImGui's own navigation samples keys once a frame, so on a slow machine it loses quick
// presses. This acts on every event.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>
#include "client/visuals/mesh.h"

union SDL_Event;

namespace switchback::desktop {

// A button, unless it has `step` or `text`.
struct FormRow {
  std::string heading;  // above it, to begin a group
  std::string label;
  std::string value;  // at the right; with `text`, what shows while that is empty
  // A second line, under those two.
  std::string sublabel;
  std::string subvalue;
  std::string help;             // shown while it has the focus
  std::optional<Color> swatch;  // beside the value
  bool primary = false;
  std::function<void()> accept;
  std::function<void(int)> step;  // to the value before, by -1, or after, by 1
  std::function<void()> forget;
  std::string* text = nullptr;
  std::size_t max_size = 0;  // of the text, in bytes
  bool secret = false;
};

struct FormPage {
  std::string title;
  std::vector<FormRow> rows;
  std::function<void()> back;
};

class Form {
 public:
  void handle(const SDL_Event& event, const FormPage& page);
  // As Enter does. A row that steps goes in that direction.
  void activate(const FormPage& page, int direction = 1);

  void focus_on(std::size_t row);
  std::size_t focus(const FormPage& page) const;
  // For a page that is still being made, and so it may lie past the last row.
  std::size_t wanted_row() const { return focus_; }
  // Bytes of the row's text that lie before the caret.
  std::size_t caret(const FormRow& row) const;
  // Whether a gamepad is changing the last letter of the text.
  bool editing_by_gamepad() const { return editing_by_gamepad_; }
  bool used_gamepad_last() const { return gamepad_; }

 private:
  enum class Navigation : std::uint8_t { kUp, kDown, kLeft, kRight, kAccept, kBack, kForget };

  void press_key(int key, unsigned modifiers, bool repeated, const FormPage& page);
  bool edit(int key, unsigned modifiers, const FormRow& row);
  void insert(const std::string& typed, const FormRow& row);
  void press_button(int button, const FormPage& page);
  void move_stick(int axis, int value, const FormPage& page);
  void navigate_by_gamepad(Navigation how, const FormPage& page);
  void navigate(Navigation how, const FormPage& page);
  void edit_by_gamepad(Navigation how, const FormRow& row);

  std::size_t focus_ = 0;
  std::size_t caret_ = std::string::npos;
  bool editing_by_gamepad_ = false;
  bool gamepad_ = false;
  int stick_x_ = 0;  // -1, 0 or 1
  int stick_y_ = 0;
};

}  // namespace switchback::desktop
