#include "common/platform/task_scheduler.h"
