// A plot of a curve whose points can be dragged.
#pragma once

#include "common/content/toml/field_tree.h"

namespace switchback::desktop {

// Returns whether a point moved. Points keep their order.
bool drag_curve(FieldNode& curve);

// To four significant digits, so that a saved file stays readable.
double round_for_saving(double value);

}  // namespace switchback::desktop
