#include "common/platform/log_output.h"
