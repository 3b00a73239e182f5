#include "client/desktop/input/haptic_wheel.h"

#include <SDL.h>

#include <cmath>
#include <utility>

#include "common/core/assert.h"
#include "common/platform/log.h"

namespace switchback::desktop {
namespace {

// SDL's direction is where a force comes from, and the steering axis points right. So a positive
// level turns the wheel left.
SDL_HapticEffect constant_effect(double force) {
  SDL_HapticEffect effect{};
  effect.constant = {.type = SDL_HAPTIC_CONSTANT,
                     .direction = {.type = SDL_HAPTIC_STEERING_AXIS},
                     .length = HapticWheel::kEffectMilliseconds,
                     .level = static_cast<Sint16>(std::lround(-force * SDL_MAX_SINT16))};
  return effect;
}

}  // namespace

// SDL lists haptic devices as that subsystem starts, so it starts only once the wheel is there.
HapticWheel::HapticWheel(int device, const std::string& name)
    : started_(SDL_InitSubSystem(SDL_INIT_HAPTIC) == 0) {
  if (started_) haptic_ = SDL_HapticOpenFromJoystick(SDL_JoystickFromInstanceID(device));
  if (haptic_ != nullptr) {
    SDL_HapticEffect effect = constant_effect(0);
    effect_ = SDL_HapticNewEffect(haptic_, &effect);
  }
  if (effect_ < 0) {
    log::info("no force feedback on {}: {}", name, SDL_GetError());
    return;
  }
  SDL_HapticSetAutocenter(haptic_, 0);  // fails harmlessly on a wheel with no such spring
  log::info("force feedback on {}", name);
}

HapticWheel::~HapticWheel() {
  set_force(0);
  if (haptic_ != nullptr) SDL_HapticClose(haptic_);
  if (started_) SDL_QuitSubSystem(SDL_INIT_HAPTIC);
}

void HapticWheel::set_force(double force) {
  SB_ASSERT(std::abs(force) <= 1);
  if (effect_ < 0) return;
  SDL_HapticEffect effect = constant_effect(force);
  // Running it again starts its length anew, which an old level must not get.
  if (force != 0 && SDL_HapticUpdateEffect(haptic_, effect_, &effect) >= 0) {
    SDL_HapticRunEffect(haptic_, effect_, 1);
    running_ = true;
  } else if (std::exchange(running_, false)) {
    SDL_HapticStopEffect(haptic_, effect_);
  }
}

}  // namespace switchback::desktop
