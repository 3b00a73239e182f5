#include "client/desktop/terrain/terrain_maps.h"
