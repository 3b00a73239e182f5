// The tables of a vehicle file that say what hits do to it, and what it does to others. Places are
// relative to the ground under the center of mass. docs/damage.md explains the keys.
#pragma once

#include <cstddef>
#include <optional>

#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

inline constexpr std::size_t kMaxMarkedParts = 8;

struct MomentumKeepingParams {
  double time_s = 0.5;
  double least_hit_mps = 2;
  double max_spin_deg_per_s = 60;
  double max_change_mps2 = 6;

  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("time_s", time_s, within(0.05, 5)),
       field("least_hit_mps", least_hit_mps, within(0.5, 100)),
       field("max_spin_deg_per_s", max_spin_deg_per_s, within(0, 3600)),
       field("max_change_mps2", max_change_mps2, within(0, 1000)));
  }
};

// A blow is an impulse. Over the vehicle's mass it is a speed, so that the same figures suit any.
struct DamageParams {
  double harmless_mps = 2.5;
  double wrecked_at_mps = 60;
  double least_power = 0.4;
  bool armored_cab = false;
  std::optional<double> knock_off_mps;
  std::optional<double> spin_out_deg;

  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("harmless_mps", harmless_mps, within(0, 100)),
       field("wrecked_at_mps", wrecked_at_mps, within(0.1, 1000)),
       field("least_power", least_power, within(0, 1)), field("armored_cab", armored_cab),
       field("knock_off_mps", knock_off_mps, within(0.5, 100)),
       field("spin_out_deg", spin_out_deg, within(10, 179)));
  }
};

// A box on the shape.
struct MarkedPart {
  Vec3 center_m;
  Vec3 size_m;

  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("center_m", center_m, within(50).required()),
       field("size_m", size_m, within(0.01, 100).required()));
  }
};

// Such as a ram bar or a spike.
struct HardPartParams {
  MarkedPart box;
  Vec3 facing = kForward;
  double within_deg = 45;
  double damage_factor = 2;
  double own_damage_factor = 1;

  template <class Archive>
  void serialize(Archive& ar) {
    box.serialize(ar);
    ar(field("facing", facing, within(100)), field("within_deg", within_deg, within(1, 180)),
       field("damage_factor", damage_factor, within(0, 100)),
       field("own_damage_factor", own_damage_factor, within(0, 100)));
  }
};

struct GunParams {
  double blow_ns = 3000;
  double reload_s = 0.2;
  double range_m = 300;
  double spread_deg = 0;

  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("blow_ns", blow_ns, within(0, 1e8)), field("reload_s", reload_s, within(0.05, 60)),
       field("range_m", range_m, within(1, 2000)), field("spread_deg", spread_deg, within(0, 20)));
  }
};

}  // namespace switchback
