#include "client/desktop/characters/driver_characters.h"
