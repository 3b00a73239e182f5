#include "common/program/version.h"
