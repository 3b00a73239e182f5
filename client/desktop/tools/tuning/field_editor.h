// A widget for each field of a tree, by its type and its rule.
#pragma once

#include <string_view>

#include "common/content/toml/field_tree.h"

namespace switchback::desktop {

// Shows the keys that contain `filter`, and returns whether the user changed any.
bool edit_fields(FieldNode& table, std::string_view filter, bool read_only);

}  // namespace switchback::desktop
