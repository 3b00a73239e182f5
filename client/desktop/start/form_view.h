// Draws a page of the menu down the window's left side, and takes the mouse.
#pragma once

#include <vector>

#include "client/desktop/start/form.h"

namespace switchback::desktop {

class FormView {
 public:
  static constexpr float kWidth = 500;  // in units of the interface

  void draw(const Page& page, const Form& form);
  // Of the rows as they were last drawn.
  void handle(const SDL_Event& event, const Page& page, Form& form) const;

 private:
  struct Span {
    float top = 0;
    float bottom = 0;
  };

  void lay_out(const Page& page, std::size_t focus);

  std::vector<Span> rows_;
  Span visible_;
  float scroll_ = 0;
};

}  // namespace switchback::desktop
