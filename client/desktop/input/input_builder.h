// Builds each tick's `Input` from the actions that are held, and smooths those of keys.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>

#include "client/desktop/input/action.h"
#include "common/core/vec.h"
#include "common/vehicle/input.h"
#include "common/vehicle/parts/equipment_params.h"

namespace switchback::desktop {

// In radians. By default there is nothing to aim.
struct AimLimits {
  double yaw = 0;  // to each side; from pi on, it goes around
  double lowest = 0;
  double highest = 0;
  Vec2 key_rate;  // of yaw and of pitch, each second that a key is held
};

AimLimits aim_limits(const TurretParams& turret);

class InputBuilder {
 public:
  // `key` is any number that identifies what was pressed. An action is held while any such key is.
  void press(std::int64_t key, Action action);
  // As a stick or a pedal does, from 0 to 1. Steering follows a `direct` one with no smoothing.
  void move(std::int64_t key, Action action, double amount, bool direct);
  void release(std::int64_t key) { held_.erase(key); }
  void release_all() { held_.clear(); }

  // Aims at `aim`, and from now on within `limits`. Angles are radians to the right and up.
  void set_aim(Vec2 aim, const AimLimits& limits);
  // From now on, the aiming keys also move an arm, and the trigger grips.
  void set_arm_control(bool enabled) { controls_arms_ = enabled; }
  // While a wheel steers, the steering aid is off as well.
  void set_aids_off(const Aids& aids) { aids_off_ = aids; }
  // By radians to the right and up, as a mouse does.
  void move_aim(Vec2 by) { aim_ = limited(aim_ + by); }

  // How far the aiming keys or stick are held to the right and up, each from -1 to 1.
  Vec2 aim_axes() const;

  // The input for the coming tick. Steering is slower at a higher `speed`, in m/s.
  Input build(double tick_seconds, double speed) const;
  // Call it once that tick has run with `used`, from which the next is smoothed.
  void commit(const Input& used);
  const Input& last() const { return last_; }

 private:
  struct HeldAction {
    Action action{};
    double amount = 1;
  };

  double amount(Action action) const;
  double axis(Action positive, Action negative) const;
  void build_arm_input(Input& next, double tick_seconds) const;
  Vec2 limited(Vec2 aim) const;

  std::map<std::int64_t, HeldAction> held_;
  std::bitset<kActionCount> tapped_;  // since the last tick, so that no press is too short to count
  bool steers_directly_ = false;
  bool controls_arms_ = false;
  Aids aids_off_;
  Input last_;
  Vec2 aim_;
  AimLimits limits_;
};

}  // namespace switchback::desktop
