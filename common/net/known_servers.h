#include "common/net/files/known_servers.h"
