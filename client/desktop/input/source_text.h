#include "client/desktop/input/bindings_file.h"
