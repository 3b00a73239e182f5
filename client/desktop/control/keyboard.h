// Turns keys, which are up or down, into the smooth input of each tick.
#pragma once

#include <bitset>
#include <map>

#include "client/desktop/control/action.h"
#include "common/vehicle/input.h"

namespace switchback::desktop {

class Keyboard {
 public:
  // An action is held for as long as any key that pressed it is.
  void press(int key, Action action);
  void release(int key) { held_.erase(key); }
  void release_all() { held_.clear(); }

  // The input for the coming tick. Steering is slower at a higher `speed`, in m/s.
  Input input(double tick_seconds, double speed) const;
  // That tick has run, with `used`.
  void advance(const Input& used);

 private:
  bool active(Action action) const;
  double axis(Action positive, Action negative) const;

  std::map<int, Action> held_;
  std::bitset<kActionCount> tapped_;  // since the last tick, so that no press is too short to count
  Input last_;
};

}  // namespace switchback::desktop
