// A course for a level whose file has none.
#pragma once

#include "common/level/level.h"

namespace switchback {

// Lays one out along the longest closed route, before an authority takes the level. Throws
// InputError if there is no such route.
void provide_course(Level& level);

}  // namespace switchback
