// Draws a page of the menu down the window's left side, and takes the mouse.
#pragma once

#include <vector>

#include "client/desktop/ui/form.h"

namespace switchback::desktop {

// The game's name, behind every window, in units of the interface.
void draw_logo(float left, float top, float width);

class FormView {
 public:
  static constexpr float kWidth = 500;  // in units of the interface

  void draw(const FormPage& page, const Form& form);
  // Of the rows as they were last drawn.
  void handle(const SDL_Event& event, const FormPage& page, Form& form) const;

 private:
  struct Span {
    float top = 0;
    float bottom = 0;
  };

  void lay_out(const FormPage& page, std::size_t focus);

  std::vector<Span> rows_;
  Span visible_;
  float scroll_ = 0;
};

}  // namespace switchback::desktop
