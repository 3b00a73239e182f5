#include "common/program/command_line.h"
