#include "client/desktop/ui/translation.h"
