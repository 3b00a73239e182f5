#include "common/platform/address.h"
