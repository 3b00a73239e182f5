#include "common/program/row_file.h"
