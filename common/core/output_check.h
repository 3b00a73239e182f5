#include "common/program/output_check.h"
