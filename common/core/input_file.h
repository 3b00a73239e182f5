#include "common/platform/input_file.h"
