// Gives drivers the paints that they want, and no two in a small match the same.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "common/core/ids.h"

namespace switchback {

class Authority;

class PaintAssigner {
 public:
  // Once a tick. It keeps each vehicle's `DriverPaint` up to date.
  void update(Authority& authority);

 private:
  void assign(const Authority& authority);

  std::map<VehicleId, int> paints_;
  std::optional<std::uint64_t> roster_revision_;
};

}  // namespace switchback
