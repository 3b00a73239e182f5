#include "common/program/version.h"

namespace switchback {

const char* product_version() { return SWITCHBACK_VERSION; }

}  // namespace switchback
