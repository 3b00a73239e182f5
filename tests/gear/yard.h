#include "tests/gear/gear_rig.h"
