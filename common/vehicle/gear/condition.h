#include "common/gear/damage/state.h"
