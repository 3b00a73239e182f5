// The keyboard, and the gamepads and joysticks that are plugged in, as one stream of readings.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "client/desktop/input/bindings.h"
#include "client/desktop/input/haptic_wheel.h"

union SDL_Event;

namespace switchback::desktop {

struct DeviceReading {
  int device = -1;  // SDL's number for it while it stays plugged in, or -1 for the keyboard
  Control control;
  double position = 0;  // from -1 to 1
};

struct Device {
  std::string name;
  DeviceKind kind = DeviceKind::kJoystick;
  bool wheel = false;
};

// While it lives, SDL's joysticks are open. If SDL cannot start them, it logs a warning.
class Devices {
 public:
  Devices();
  Devices(const Devices&) = delete;
  Devices& operator=(const Devices&) = delete;
  ~Devices();

  // Also opens a device that has come, and closes one that has gone.
  std::vector<DeviceReading> read(const SDL_Event& event);
  const std::map<int, Device>& plugged_in() const { return devices_; }
  // Where each joystick's axes are, as last reported.
  const std::vector<DeviceReading>& axes() const { return axes_; }

  // Each lasts a moment unless it is repeated, and does nothing to a device that lacks the motor.
  // As `HapticWheel::set_force`.
  void set_force(int device, double force);
  // A gamepad's heavy and light motors, each from 0 to 1.
  void rumble(int device, double heavy, double light) const;

 private:
  void open(int index);
  void close(int device);
  std::vector<DeviceReading> read_joystick(const SDL_Event& event);

  bool started_;
  std::map<int, Device> devices_;
  std::vector<DeviceReading> axes_;
  std::map<int, HapticWheel> motors_;  // opened at their first force
};

}  // namespace switchback::desktop
