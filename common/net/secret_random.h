#include "common/net/encryption/secrets.h"
