#include "common/platform/log.h"
