#include "common/net/enet/datagram_filter.h"
