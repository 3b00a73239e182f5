#include "common/program/trace_file.h"
