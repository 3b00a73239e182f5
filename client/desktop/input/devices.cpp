#include "client/desktop/input/devices.h"

#include <SDL.h>

#include <algorithm>
#include <cmath>

#include "common/platform/log.h"
#include "proto/messages/messages.h"

namespace switchback::desktop {
namespace {

constexpr std::size_t kMaxDeviceNameSize = 128;  // bytes

double position_of(Sint16 value) { return std::max(-1.0, value / double{SDL_JOYSTICK_AXIS_MAX}); }

}  // namespace

Devices::Devices() : started_(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0) {
  if (!started_) log::warning("gamepads and wheels will not work: {}", SDL_GetError());
  for (int index = 0; index < SDL_NumJoysticks(); ++index) open(index);
}

Devices::~Devices() {
  while (!devices_.empty()) close(devices_.begin()->first);
  if (started_) SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

std::vector<DeviceReading> Devices::read(const SDL_Event& event) {
  const auto from_pad = [&](int device, ControlType type, int code, double position) {
    const auto found = devices_.find(device);
    if (found == devices_.end() || found->second.kind != DeviceKind::kGamepad)
      return std::vector<DeviceReading>{};
    return std::vector<DeviceReading>{{device, {DeviceKind::kGamepad, type, code}, position}};
  };
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      if (event.key.repeat != 0 || event.key.keysym.scancode == SDL_SCANCODE_UNKNOWN) return {};
      return {{-1, {.code = event.key.keysym.scancode}, event.type == SDL_KEYDOWN ? 1.0 : 0.0}};
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      return from_pad(event.cbutton.which, ControlType::kButton, event.cbutton.button,
                      event.cbutton.state);
    case SDL_CONTROLLERAXISMOTION:
      return from_pad(event.caxis.which, ControlType::kAxis, event.caxis.axis,
                      position_of(event.caxis.value));
    case SDL_JOYBUTTONDOWN:
    case SDL_JOYBUTTONUP:
    case SDL_JOYAXISMOTION:
    case SDL_JOYHATMOTION:
      return read_joystick(event);
    case SDL_JOYDEVICEADDED:
      open(event.jdevice.which);
      return {};
    case SDL_JOYDEVICEREMOVED:
      if (devices_.contains(event.jdevice.which))
        log::info("unplugged: {}", devices_[event.jdevice.which].name);
      close(event.jdevice.which);
      return {};
    default:
      return {};
  }
}

std::vector<DeviceReading> Devices::read_joystick(const SDL_Event& event) {
  // These events all begin alike. A gamepad sends them too, beside its own.
  const int id = event.jaxis.which;
  const auto found = devices_.find(id);
  if (found == devices_.end() || found->second.kind != DeviceKind::kJoystick) return {};
  const auto reading = [&](ControlType type, int code, double position) {
    return DeviceReading{
        id,
        {DeviceKind::kJoystick, type, code, found->second.wheel ? "" : found->second.name},
        position};
  };
  if (event.type == SDL_JOYAXISMOTION) {
    const DeviceReading axis =
        reading(ControlType::kAxis, event.jaxis.axis, position_of(event.jaxis.value));
    std::erase_if(axes_, [&](const DeviceReading& old) {
      return old.device == id && old.control == axis.control;
    });
    return {axes_.emplace_back(axis)};
  }
  if (event.type != SDL_JOYHATMOTION)
    return {reading(ControlType::kButton, event.jbutton.button, event.jbutton.state)};
  std::vector<DeviceReading> sides;
  for (const int side : {0, 1, 2, 3}) {
    sides.push_back(
        reading(ControlType::kHat, 4 * event.jhat.hat + side, (event.jhat.value >> side) & 1));
  }
  return sides;
}

void Devices::set_force(int device, double force) {
  const auto found = devices_.find(device);
  if (found == devices_.end() || found->second.kind != DeviceKind::kJoystick) return;
  if (force == 0 && !motors_.contains(device)) return;
  motors_.try_emplace(device, device, found->second.name).first->second.set_force(force);
}

void Devices::rumble(int device, double heavy, double light) const {
  const auto found = devices_.find(device);
  if (found == devices_.end() || found->second.kind != DeviceKind::kGamepad) return;
  // In steps that can be felt, since SDL sends the device every change.
  const auto level = [](double share) {
    constexpr int kSteps = 51;
    return static_cast<Uint16>(std::lround(share * kSteps) * (SDL_MAX_UINT16 / kSteps));
  };
  SDL_GameControllerRumble(SDL_GameControllerFromInstanceID(device), level(heavy), level(light),
                           HapticWheel::kEffectMilliseconds);
}

void Devices::open(int index) {
  const int id = SDL_JoystickGetDeviceInstanceID(index);
  if (id < 0 || devices_.contains(id)) return;
  const char* name = SDL_JoystickNameForIndex(index);
  // SDL has a gamepad's layout for some wheels, which would give them a stick's dead zone.
  const bool wheel = SDL_JoystickGetDeviceType(index) == SDL_JOYSTICK_TYPE_WHEEL;
  const bool pad = !wheel && SDL_IsGameController(index) == SDL_TRUE;
  const Device device{plain_text(name != nullptr && *name != '\0' ? name : "?", kMaxDeviceNameSize),
                      pad ? DeviceKind::kGamepad : DeviceKind::kJoystick, wheel};
  if (pad ? SDL_GameControllerOpen(index) == nullptr : SDL_JoystickOpen(index) == nullptr) {
    log::warning("cannot open {}: {}", device.name, SDL_GetError());
    return;
  }
  devices_[id] = device;
  log::info("plugged in: {}", device.name);
}

void Devices::close(int device) {
  const auto gone = devices_.extract(device);
  if (gone.empty()) return;
  motors_.erase(device);
  if (gone.mapped().kind == DeviceKind::kGamepad) {
    SDL_GameControllerClose(SDL_GameControllerFromInstanceID(device));
  } else {
    SDL_JoystickClose(SDL_JoystickFromInstanceID(device));
  }
  std::erase_if(axes_, [&](const DeviceReading& axis) { return axis.device == device; });
}

}  // namespace switchback::desktop
