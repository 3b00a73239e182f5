#include "client/desktop/replay/replay_keys.h"

#include <SDL.h>

namespace switchback::desktop {
namespace {

constexpr Tick kSkipSeconds = 5;

// The key that a button stands for.
SDL_Scancode key_of(int button) {
  switch (button) {
    case SDL_CONTROLLER_BUTTON_A:
      return SDL_SCANCODE_SPACE;
    case SDL_CONTROLLER_BUTTON_DPAD_LEFT:
      return SDL_SCANCODE_LEFT;
    case SDL_CONTROLLER_BUTTON_DPAD_RIGHT:
      return SDL_SCANCODE_RIGHT;
    case SDL_CONTROLLER_BUTTON_DPAD_UP:
      return SDL_SCANCODE_UP;
    case SDL_CONTROLLER_BUTTON_DPAD_DOWN:
      return SDL_SCANCODE_DOWN;
    case SDL_CONTROLLER_BUTTON_LEFTSHOULDER:
      return SDL_SCANCODE_COMMA;
    case SDL_CONTROLLER_BUTTON_RIGHTSHOULDER:
      return SDL_SCANCODE_PERIOD;
    default:
      return SDL_SCANCODE_UNKNOWN;
  }
}

bool press(SDL_Scancode key, bool repeated, ReplaySession& replay) {
  const Recording& recording = replay.player().recording();
  const Tick skip = kSkipSeconds * recording.header().tick_rate;
  switch (key) {
    case SDL_SCANCODE_SPACE:
      if (!repeated) replay.toggle_pause();
      return true;
    case SDL_SCANCODE_LEFT:
    case SDL_SCANCODE_RIGHT:
      replay.seek(replay.player().tick() + (key == SDL_SCANCODE_RIGHT ? skip : -skip));
      return true;
    case SDL_SCANCODE_HOME:
    case SDL_SCANCODE_END:
      replay.seek(key == SDL_SCANCODE_HOME ? recording.first_tick() : recording.last_tick());
      return true;
    case SDL_SCANCODE_UP:
    case SDL_SCANCODE_DOWN:
      if (!repeated) replay.change_speed(key == SDL_SCANCODE_UP ? 1 : -1);
      return true;
    case SDL_SCANCODE_COMMA:
    case SDL_SCANCODE_PERIOD:
      replay.step(key == SDL_SCANCODE_PERIOD);
      return true;
    default:
      return false;
  }
}

}  // namespace

bool press_replay_key(const SDL_Event& event, ReplaySession& replay) {
  if (event.type == SDL_KEYDOWN) {
    return press(event.key.keysym.scancode, event.key.repeat != 0, replay);
  }
  return event.type == SDL_CONTROLLERBUTTONDOWN &&
         press(key_of(event.cbutton.button), false, replay);
}

}  // namespace switchback::desktop
