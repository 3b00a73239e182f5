#include "common/platform/stop_signal.h"
