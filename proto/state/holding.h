#include "proto/state/seat_input.h"
