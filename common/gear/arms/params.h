// The tables of a vehicle file for its arms, and for how another's arm may hold it. Places are
// relative to the ground under the center of mass.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "common/core/box.h"
#include "common/core/curve.h"
#include "common/core/field.h"
#include "common/core/vec.h"
#include "common/gear/arms/state.h"

namespace switchback {

inline constexpr std::size_t kMaxGrips = 16;

struct ClawParams {
  double grip_reach_m = 0.6;
  double squeeze_n = 1500;
  double struggle = 12;

  void serialize(auto& ar) {
    ar(field("grip_reach_m", grip_reach_m, within(0.05, 2)),
       field("squeeze_n", squeeze_n, within(0, 1e7)), field("struggle", struggle, within(1, 1000)));
  }
};

struct HarpoonParams {
  double tip_radius_m = 0.4;
  double least_speed_mps = 2;
  double depth_m = 0.4;
  Curve push_n{{0, 1500}, {0.1, 4000}, {0.2, 2500}, {0.4, 5000}};  // by depth
  Curve pull_n{{0, 500}, {0.4, 6000}};
  double stab_ns = 1500;
  double full_ns = 15000;
  double stun_s = 1.5;
  double held_ease = 2;
  double winch_n = 30000;
  double winch_mps = 1.5;
  double cable_m = 30;

  void serialize(auto& ar) {
    constexpr Rule kForce = within(0, 1e8);
    ar(field("tip_radius_m", tip_radius_m, within(0.02, 2)),
       field("least_speed_mps", least_speed_mps, within(0.1, 100)),
       field("depth_m", depth_m, within(0.05, 1)), field("push_n", push_n, kForce.at_most(16)),
       field("pull_n", pull_n, kForce.at_most(16)), field("stab_ns", stab_ns, kForce),
       field("full_ns", full_ns, kForce), field("stun_s", stun_s, within(0, 30)),
       field("held_ease", held_ease, within(1, 10)), field("winch_n", winch_n, kForce),
       field("winch_mps", winch_mps, within(0.1, 5)),
       field("cable_m", cable_m, within(1, kMaxCableLength)));
  }
};

// It ends in a claw, unless it has a harpoon.
struct ArmParams {
  Vec3 pivot_m;
  Vec3 rest_m;
  double reach_m = 6;
  double speed_mps = 2.5;
  double tool_mass_kg = 60;
  double rated_load_kg = 1000;
  double natural_hz = 1.6;  // of the empty tool on its spring
  Curve gain_by_inertia_kgm2{{0, 1}, {100, 3}, {600, 6}, {3000, 10}};
  double strength = 1;
  double endurance_s = 60;
  double recovery_s = 15;
  double weary_strength = 0.5;
  double mass_shift = 0.5;
  ClawParams claw;
  std::optional<HarpoonParams> harpoon;

  void serialize(auto& ar) {
    ar(field("pivot_m", pivot_m, within(50).required()),
       field("rest_m", rest_m, within(50).required()), field("reach_m", reach_m, within(0.5, 20)),
       field("speed_mps", speed_mps, within(0.1, 20)),
       field("tool_mass_kg", tool_mass_kg, within(1, 1e4)),
       field("rated_load_kg", rated_load_kg, within(1, 1e5)),
       field("natural_hz", natural_hz, within(0.1, 5)),
       field("gain_by_inertia_kgm2", gain_by_inertia_kgm2, within(0, 1e7).at_most(16)),
       field("strength", strength, within(0.1, 10)),
       field("endurance_s", endurance_s, within(1, 3600)),
       field("recovery_s", recovery_s, within(1, 600)),
       field("weary_strength", weary_strength, within(0.05, 1)),
       field("mass_shift", mass_shift, within(0, 0.75)), field("claw", claw),
       field("harpoon", harpoon));
  }
};

// Both are in the tool's own frame. A claw works with its palm, underneath, and a harpoon with its
// tip, in front.
inline Box tool_box(const ArmParams& arm) {
  return Box::around({}, arm.harpoon ? Vec3{0.6, 0.05, 0.05} : Vec3{0.25, 0.25, 0.2});
}
inline Vec3 tool_center_point(const ArmParams& arm) {
  return arm.harpoon ? kForward * tool_box(arm).max.x : kUp * tool_box(arm).min.z;
}

// One point, or a spline through several.
struct GripParams {
  std::vector<Vec3> points_m;
  double play_m = 0;
  double play_deg = 0;

  void serialize(auto& ar) {
    ar(field("points_m", points_m, within(50).at_most(16).required()),
       field("play_m", play_m, within(0, 50)), field("play_deg", play_deg, within(0, 90)));
  }
};

struct HandlingParams {
  std::optional<double> felt_mass_kg;
  std::vector<GripParams> grips;  // with none, a claw takes hold anywhere

  void serialize(auto& ar) {
    ar(field("felt_mass_kg", felt_mass_kg, within(0.1, 1e6)),
       field("grip", grips, any().at_most(kMaxGrips)));
  }
};

}  // namespace switchback
