#include "common/platform/output_file.h"
