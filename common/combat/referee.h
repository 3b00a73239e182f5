#include "common/gear/damage/damage_resolver.h"
