#include "common/sim/spawn_search.h"
