// The motor of a force feedback wheel, through SDL's haptics.
#pragma once

#include <cstdint>
#include <string>

struct _SDL_Haptic;  // NOLINT(readability-identifier-naming)

namespace switchback::desktop {

class HapticWheel {
 public:
  // The wheel itself ends a force after this long, so a client that hangs leaves none.
  static constexpr std::uint32_t kEffectMilliseconds = 100;

  // `device` is SDL's number for an open joystick, which outlives this. One that has no motor, or
  // cannot be opened, is logged and then ignores every call.
  HapticWheel(int device, const std::string& name);
  HapticWheel(const HapticWheel&) = delete;
  HapticWheel& operator=(const HapticWheel&) = delete;
  ~HapticWheel();

  // From -1 to 1 of the motor's greatest torque. Positive turns the wheel right, and 0 stops it.
  void set_force(double force);

 private:
  bool started_;
  _SDL_Haptic* haptic_ = nullptr;
  int effect_ = -1;
  bool running_ = false;
};

}  // namespace switchback::desktop
