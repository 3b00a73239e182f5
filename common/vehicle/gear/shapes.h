#include "common/gear/arms/tool_geometry.h"
#include "common/gear/guns/turret_geometry.h"
