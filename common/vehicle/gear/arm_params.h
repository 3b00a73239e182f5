#include "common/gear/arms/params.h"
