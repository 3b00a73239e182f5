// The [body] table of a vehicle file: mass, shape and air.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "common/core/field.h"
#include "common/core/vec.h"
#include "common/vehicle/body_state.h"

namespace switchback {

inline constexpr std::size_t kMaxConvexParts = 8;
inline constexpr std::size_t kMaxConvexPoints = 32;

// One piece of a collision shape: the convex hull of its points, which are placed like seats.
struct ConvexParams {
  std::vector<Vec3> points_m;

  void serialize(auto& ar) {
    ar(field("points_m", points_m, within(50).at_most(kMaxConvexPoints).required()));
  }
};

struct BodyParams {
  double mass_kg = 0;
  std::optional<Vec3> inertia_kgm2;  // roll, pitch, yaw; by default that of a solid box
  Vec3 inertia_multiplier{1, 1, 1};
  Vec3 size_m;  // length, width, roof height above the ground
  double center_of_mass_height_m = 0;
  Vec3 center_of_mass_offset_m;
  std::optional<double> ground_clearance_m;
  double friction = 0.4;
  double restitution = 0;
  double drag_area_m2 = 0;
  double downforce_area_m2 = 0;
  double slipstream = 0;
  double displacement_share = 0.05;
  Vec3 water_drag{1, 1, 1};
  double max_speed_mps = kMaxSpeed;
  std::vector<ConvexParams> convex;  // in place of the box, if there are any

  void serialize(auto& ar) {
    ar(field("mass_kg", mass_kg, within(0.1, 1e6).required()),
       field("inertia_kgm2", inertia_kgm2, within(1e-4, 1e9)),
       field("inertia_multiplier", inertia_multiplier, within(0.1, 100)),
       field("size_m", size_m, within(0.05, 50).required()),
       field("center_of_mass_height_m", center_of_mass_height_m, within(0.01, 50).required()),
       field("center_of_mass_offset_m", center_of_mass_offset_m, within(25)),
       field("ground_clearance_m", ground_clearance_m, within(0, 50)),
       field("friction", friction, within(0, 5)), field("restitution", restitution, within(0, 1)),
       field("drag_area_m2", drag_area_m2, within(0, 1000)),
       field("downforce_area_m2", downforce_area_m2, within(100)),
       field("slipstream", slipstream, within(0, 1)),
       field("displacement_share", displacement_share, within(0, 1)),
       field("water_drag", water_drag, within(0, 10)),
       field("max_speed_mps", max_speed_mps, within(0.1, kMaxSpeed)),
       field("convex", convex, any().at_most(kMaxConvexParts)));
  }
};

}  // namespace switchback
