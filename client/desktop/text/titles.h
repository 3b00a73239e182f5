// The names of shipped things, in a catalog's language. Any other name stands for itself.
#pragma once

#include <string>

#include "client/desktop/text/catalog.h"

namespace switchback::desktop {

// Each takes the short name, or the one in the thing's file.
std::string vehicle_title(const Catalog& catalog, const std::string& name);
std::string level_title(const Catalog& catalog, const std::string& name);
// A line on what a shipped vehicle is like, or else empty.
std::string vehicle_description(const Catalog& catalog, const std::string& name);

}  // namespace switchback::desktop
