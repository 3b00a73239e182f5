#include "server/ops/options/config_file.h"
