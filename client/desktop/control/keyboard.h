// Turns keys, which are up or down, into the smooth input of each tick.
#pragma once

#include <bitset>
#include <map>

#include "client/desktop/control/action.h"
#include "common/vehicle/input.h"

namespace switchback::desktop {

// In radians. By default there is nothing to aim.
struct AimLimits {
  double yaw = 0;  // to each side; from pi on, it goes around
  double lowest = 0;
  double highest = 0;
  Vec2 key_rate;  // of yaw and of pitch, each second that a key is held
};

AimLimits aim_limits(const TurretParams& turret);

class Keyboard {
 public:
  // An action is held for as long as any key that pressed it is.
  void press(int key, Action action);
  void release(int key) { held_.erase(key); }
  void release_all() { held_.clear(); }

  // Aims at `aim`, and from now on within `limits`. Angles are radians to the right and up.
  void take_aim(Vec2 aim, const AimLimits& limits);
  // As a mouse does.
  void move_aim(Vec2 by) { aim_ = limited(aim_ + by); }

  // The input for the coming tick. Steering is slower at a higher `speed`, in m/s.
  Input input(double tick_seconds, double speed) const;
  // That tick has run, with `used`.
  void advance(const Input& used);
  const Input& last() const { return last_; }

 private:
  bool active(Action action) const;
  double axis(Action positive, Action negative) const;
  Vec2 limited(Vec2 aim) const;

  std::map<int, Action> held_;
  std::bitset<kActionCount> tapped_;  // since the last tick, so that no press is too short to count
  Input last_;
  Vec2 aim_;
  AimLimits limits_;
};

}  // namespace switchback::desktop
