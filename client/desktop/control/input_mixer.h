// Turns keys, buttons and axes into the smooth input of each tick.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>

#include "client/desktop/control/action.h"
#include "common/core/vec.h"
#include "common/vehicle/input.h"

namespace switchback {
struct TurretParams;
}

namespace switchback::desktop {

// In radians. By default there is nothing to aim.
struct AimLimits {
  double yaw = 0;  // to each side; from pi on, it goes around
  double lowest = 0;
  double highest = 0;
  Vec2 key_rate;  // of yaw and of pitch, each second that a key is held
};

AimLimits aim_limits(const TurretParams& turret);

class InputMixer {
 public:
  // An action is held for as long as any key that pressed it is.
  void press(std::int64_t key, Action action);
  // As a stick or a pedal does, from 0 to 1. Steering follows a `direct` one with no smoothing.
  void move(std::int64_t key, Action action, double amount, bool direct);
  void release(std::int64_t key) { held_.erase(key); }
  void release_all() { held_.clear(); }

  // Aims at `aim`, and from now on within `limits`. Angles are radians to the right and up.
  void take_aim(Vec2 aim, const AimLimits& limits);
  // From now on, the aiming keys also move an arm, and the trigger grips.
  void work_arms(bool works) { works_arms_ = works; }
  // While a wheel steers, the steering aid is off as well.
  void turn_off(const Aids& aids) { aids_off_ = aids; }
  // As a mouse does.
  void move_aim(Vec2 by) { aim_ = limited(aim_ + by); }

  // How far the aiming keys or stick are held to the right and up, each from -1 to 1.
  Vec2 sweep() const;

  // The input for the coming tick. Steering is slower at a higher `speed`, in m/s.
  Input input(double tick_seconds, double speed) const;
  // That tick has run, with `used`.
  void advance(const Input& used);
  const Input& last() const { return last_; }

 private:
  struct Hold {
    Action action{};
    double amount = 1;
  };

  double amount(Action action) const;
  double axis(Action positive, Action negative) const;
  void move_arm(Input& next, double tick_seconds) const;
  Vec2 limited(Vec2 aim) const;

  std::map<std::int64_t, Hold> held_;
  std::bitset<kActionCount> tapped_;  // since the last tick, so that no press is too short to count
  bool steers_directly_ = false;
  bool works_arms_ = false;
  Aids aids_off_;
  Input last_;
  Vec2 aim_;
  AimLimits limits_;
};

}  // namespace switchback::desktop
