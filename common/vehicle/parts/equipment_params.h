// Tables that any kind of vehicle may have: seats and a turret. Places are relative to
// the ground under the center of mass.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "common/core/field.h"
#include "common/core/vec.h"
#include "common/gear/guns/params.h"

namespace switchback {

enum class SeatRole : std::uint8_t { kDriver, kGunner, kPassenger };
constexpr auto enum_names(SeatRole /*tag*/) {
  return std::to_array<std::string_view>({"driver", "gunner", "passenger"});
}

struct SeatParams {
  SeatRole role = SeatRole::kPassenger;
  Vec3 at_m{0, 0, 1};

  void serialize(auto& ar) {
    ar(field("role", role, any().required()), field("at_m", at_m, within(50)));
  }
};

struct TurretParams {
  Vec3 at_m;
  double barrel_length_m = 2;
  double yaw_rate_deg_per_s = 60;
  double pitch_rate_deg_per_s = 40;
  double yaw_limit_deg = 180;
  Vec2 pitch_range_deg{-10, 45};
  std::optional<GunParams> gun;

  void serialize(auto& ar) {
    ar(field("at_m", at_m, within(50).required()),
       field("barrel_length_m", barrel_length_m, within(0.1, 20)),
       field("yaw_rate_deg_per_s", yaw_rate_deg_per_s, within(1, 3600)),
       field("pitch_rate_deg_per_s", pitch_rate_deg_per_s, within(1, 3600)),
       field("yaw_limit_deg", yaw_limit_deg, within(0, 180)),
       field("pitch_range_deg", pitch_range_deg, within(90)), field("gun", gun));
  }
};

}  // namespace switchback
