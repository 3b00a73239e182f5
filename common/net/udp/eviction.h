#include "common/net/enet/eviction.h"
#define Unadmitted EvictionCandidate
