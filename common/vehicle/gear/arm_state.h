#include "common/gear/arms/state.h"
