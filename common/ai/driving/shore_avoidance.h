// Turns a vehicle afloat on the spot when shallows lie too near for its turning circle.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

class ShoreAvoidance {
 public:
  // `input` while there is open water ahead.
  Input adjust(const Situation& now, const Input& input);

 private:
  float rudder_ = 0;  // held over to one side until the way is clear; 0 when it is
  bool astern_ = false;
};

}  // namespace switchback
