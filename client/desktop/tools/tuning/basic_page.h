// The tuning panel's first page: a slider for each basic setting, and the road test's figures.
#pragma once

#include "client/desktop/tools/tuning/road_test.h"
#include "common/content/toml/field_tree.h"

namespace switchback::desktop {

// Returns whether the user changed `fields`. The middle of each slider is its value in `original`.
bool edit_basic_settings(FieldNode& fields, FieldNode& original, bool read_only);
// Those that either test could measure.
void draw_road_tests(const RoadTest& before, const RoadTest& after, bool mph);

}  // namespace switchback::desktop
