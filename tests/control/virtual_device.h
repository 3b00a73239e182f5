// Stand-ins for a user's hands: SDL's virtual joysticks, and the events of keys.
#pragma once

#include <SDL.h>

#include <cmath>
#include <stdexcept>

namespace switchback::desktop {

// Plugged in for as long as it lives. It needs SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS.
class VirtualDevice {
 public:
  VirtualDevice(SDL_JoystickType type, const char* name, void* rumble_context = nullptr,
                decltype(SDL_VirtualJoystickDesc::Rumble) rumble = nullptr) {
    const SDL_VirtualJoystickDesc layout{.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
                                         .type = static_cast<Uint16>(type),
                                         .naxes = SDL_CONTROLLER_AXIS_MAX,
                                         .nbuttons = SDL_CONTROLLER_BUTTON_DPAD_RIGHT + 1,
                                         .nhats = 1,
                                         .name = name,
                                         .userdata = rumble_context,
                                         .Rumble = rumble};
    joystick_ = SDL_JoystickOpen(SDL_JoystickAttachVirtualEx(&layout));
    if (joystick_ == nullptr) throw std::runtime_error(SDL_GetError());
  }
  VirtualDevice(const VirtualDevice&) = delete;
  VirtualDevice& operator=(const VirtualDevice&) = delete;
  ~VirtualDevice() {
    SDL_LockJoysticks();
    const SDL_JoystickID id = SDL_JoystickInstanceID(joystick_);
    SDL_JoystickClose(joystick_);
    for (int index = 0; index < SDL_NumJoysticks(); ++index) {
      if (SDL_JoystickGetDeviceInstanceID(index) == id) SDL_JoystickDetachVirtual(index);
    }
    SDL_UnlockJoysticks();
  }

  // From -1 to 1. A trigger rests at -1.
  void move(int axis, double position) {
    SDL_JoystickSetVirtualAxis(joystick_, axis,
                               static_cast<Sint16>(std::lround(position * SDL_JOYSTICK_AXIS_MAX)));
  }
  void hold(int button, bool down) {
    SDL_JoystickSetVirtualButton(joystick_, button, down ? 1 : 0);
  }
  void tilt_hat(Uint8 sides) { SDL_JoystickSetVirtualHat(joystick_, 0, sides); }
  // As SDL last read it.
  bool is_down(int button) const { return SDL_JoystickGetButton(joystick_, button) != 0; }

 private:
  SDL_Joystick* joystick_;
};

inline SDL_Event key_event(SDL_Scancode key, bool down = true) {
  return {.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP,
                  .keysym = {.scancode = key, .sym = SDL_GetKeyFromScancode(key)}}};
}

}  // namespace switchback::desktop
