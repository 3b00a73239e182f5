// The level's own judgment of surfaces, which the client shares.
#pragma once

#include "common/level/surface_look.h"  // IWYU pragma: export
