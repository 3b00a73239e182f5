// What becomes of the input of a vehicle that the server holds, as on a starting grid.
#pragma once

#include "common/vehicle/input.h"

namespace switchback {

// Every brake is on. The aim and one-shot actions still work, so no press waits for the release.
inline Input held(const Input& input) {
  Input braked = released(input);
  braked.brake = 1;
  braked.handbrake = true;
  return braked;
}

}  // namespace switchback
