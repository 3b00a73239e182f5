#include "client/desktop/render/bayer.h"
