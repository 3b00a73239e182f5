#include "common/platform/huge_pages.h"
