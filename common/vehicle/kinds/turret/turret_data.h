// The keys of a vehicle file with kind = "turret".
#pragma once

#include <string_view>

namespace switchback {

class FixedTurret;

struct FixedTurretParams {
  using Kind = FixedTurret;
  static constexpr std::string_view kName = "turret";

  void serialize(auto& /*ar*/) {}
};

}  // namespace switchback
