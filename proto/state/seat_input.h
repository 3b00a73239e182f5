// The one rule that makes a vehicle's input from those of its seats. The server applies it to what
// the players sent, and a client to its own input and its guess at the others'.
#pragma once

#include "common/vehicle/input.h"

namespace switchback {

// For a vehicle that the server holds, as on a starting grid: every brake is on. The aim and
// one-shot actions still work, so no press waits for the release.
inline Input with_hold_brakes(const Input& input) {
  Input braked = released(input);
  braked.brake = 1;
  braked.handbrake = true;
  return braked;
}

// While there is no gunner, the driver is the gunner too.
inline Input combine_seat_inputs(const Input& driver, const Input& gunner, bool is_held) {
  const Input input = with_gunner_controls(driver, gunner);
  return is_held ? with_hold_brakes(input) : input;
}

}  // namespace switchback
