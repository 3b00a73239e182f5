// The dozen things that people tune. Each scales some keys of a vehicle together.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "common/content/toml/field_tree.h"

namespace switchback::desktop {

struct BasicSetting {
  std::string_view label;  // a key of the catalog
  // Keys joined by dots. "front" and "rear" are the axles of that half, and a curve means its
  // heights. The first that a vehicle has gives the setting's value.
  std::vector<std::string_view> paths;
  double most = 2;        // times the original; the least is its inverse
  std::string_view unit;  // of the value, or empty if only the factor means anything
  double per_unit = 1;    // of the key's own units
};

std::span<const BasicSetting> basic_settings();

// The greatest of its numbers. Nothing if the vehicle has none, or only zeros.
std::optional<double> value_of(const BasicSetting& setting, FieldNode& vehicle);
// Each number stays within its key's range.
void scale(const BasicSetting& setting, FieldNode& vehicle, double factor);

}  // namespace switchback::desktop
