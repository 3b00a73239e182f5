// The tables of a vehicle file that say what hits do to it, and what it does to others. Places are
// relative to the ground under the center of mass.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "common/core/box.h"
#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

inline constexpr std::size_t kMaxMarkedBoxes = 8;

// The scripted motions that a wreck can begin with. A level's routes may name them.
enum class WreckScript : std::uint8_t {
  kNone,
  kVeerLeft,
  kVeerRight,
  kSpinOut,
  kFlipForward,
  kFlipBackward,
  kRollLeft,
  kRollRight,
};
constexpr auto enum_names(WreckScript /*tag*/) {
  return std::to_array<std::string_view>({"none", "veer_left", "veer_right", "spin_out",
                                          "flip_forward", "flip_backward", "roll_left",
                                          "roll_right"});
}

// For a short time after a hit, caps the spin and the change in velocity.
struct MomentumKeepingParams {
  double time_s = 0.5;
  double least_hit_mps = 2;
  double max_spin_deg_per_s = 60;
  double max_change_mps2 = 6;

  void serialize(auto& ar) {
    ar(field("time_s", time_s, within(0.05, 5)),
       field("least_hit_mps", least_hit_mps, within(0.5, 100)),
       field("max_spin_deg_per_s", max_spin_deg_per_s, within(0, 3600)),
       field("max_change_mps2", max_change_mps2, within(0, 1000)));
  }
};

// A hit's impulse is divided by the vehicle's mass, so that the same speeds suit any vehicle.
struct DamageParams {
  double harmless_mps = 2.5;
  double wrecked_at_mps = 60;
  double least_power = 0.4;
  bool armored_cab = false;
  std::optional<double> knock_off_mps;
  std::optional<double> spin_out_deg;

  void serialize(auto& ar) {
    ar(field("harmless_mps", harmless_mps, within(0, 100)),
       field("wrecked_at_mps", wrecked_at_mps, within(0.1, 1000)),
       field("least_power", least_power, within(0, 1)), field("armored_cab", armored_cab),
       field("knock_off_mps", knock_off_mps, within(0.5, 100)),
       field("spin_out_deg", spin_out_deg, within(10, 179)));
  }
};

// A box that marks part of the chassis.
struct MarkedBox {
  Vec3 center_m;
  Vec3 size_m;

  // `center` is `center_m` in the body's frame.
  bool contains(const Vec3& center, const Vec3& point, double margin) const {
    return Box::around(center, size_m / 2).grown(margin).contains({point, point});
  }

  void serialize(auto& ar) {
    ar(field("center_m", center_m, within(50).required()),
       field("size_m", size_m, within(0.01, 100).required()));
  }
};

// Such as a ram bar or a spike.
struct HardPartParams {
  MarkedBox box;
  Vec3 facing = kForward;
  double within_deg = 45;
  double damage_factor = 2;
  double own_damage_factor = 1;

  void serialize(auto& ar) {
    box.serialize(ar);
    ar(field("facing", facing, within(100)), field("within_deg", within_deg, within(1, 180)),
       field("damage_factor", damage_factor, within(0, 100)),
       field("own_damage_factor", own_damage_factor, within(0, 100)));
  }
};

}  // namespace switchback
