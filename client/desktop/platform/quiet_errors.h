#include "client/desktop/platform/stderr_silencer.h"
