#include "common/gear/damage/params.h"
