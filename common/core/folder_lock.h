#include "common/platform/file_system.h"
