// Ground for the effects to show on.
#pragma once

#include "common/level/level.h"

namespace switchback::desktop {

inline const Surface kAsphalt{"asphalt", 1, 0, {0.27, 0.28, 0.3}};
inline const Surface kDirt{"dirt", 0.8, 0.015, {0.64, 0.51, 0.35}};

}  // namespace switchback::desktop
