// A card in the middle of the window that says why nobody is driving yet, or any longer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

union SDL_Event;

namespace switchback::desktop::ui {

enum class Answer : std::uint8_t { kRetry, kTrustKey, kLeave };

struct Notice {
  struct Button {
    Answer answer;
    std::string label;
  };

  std::string title;
  std::string detail;
  std::string small_print;
  std::optional<double> progress;  // from 0 to 1
  bool waiting = false;            // for something whose progress is unknown
  std::vector<Button> buttons;
};

// Returns the answer whose button was clicked, if any.
std::optional<Answer> draw_notice(const Notice& notice);
// The answer that a key or a gamepad's button gives, whether or not a notice offers it.
std::optional<Answer> answer_of(const SDL_Event& event);

}  // namespace switchback::desktop::ui
