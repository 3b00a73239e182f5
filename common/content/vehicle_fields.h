// A vehicle as a tree of the keys that its file has, made from the same field lists.
#pragma once

#include "common/content/toml/field_tree.h"

namespace switchback {

struct ModelParams;
struct VehicleParams;

// It has no [model] table, which is baked when a file is read, and so no path.
FieldNode vehicle_fields(const VehicleParams& params);
// With a [model] table.
FieldNode vehicle_fields(const VehicleParams& params, ModelParams model);

}  // namespace switchback
