#include "common/gear/towing/tow_links.h"
