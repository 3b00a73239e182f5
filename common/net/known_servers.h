#include "common/net/encryption/known_servers.h"
