#include "common/net/encryption/identity.h"
#include "common/platform/file_system.h"
