// An [[axle]] table of a vehicle file: a pair of wheels with their springs and brakes, or with a
// track of 0, a single wheel.
#pragma once

#include <optional>

#include "common/core/curve.h"
#include "common/core/field.h"
#include "common/core/vec.h"
#include "common/vehicle/parts/powertrain_params.h"
#include "common/vehicle/parts/tire_params.h"

namespace switchback {

// What sets one wheel apart from its axle.
struct WheelParams {
  std::optional<double> radius_m;
  Vec3 offset_m;
  std::optional<bool> driven;
  double steer_factor = 1;
  double longitudinal_factor = 1;
  double lateral_factor = 1;

  void serialize(auto& ar) {
    ar(field("radius_m", radius_m, within(0.02, 3)), field("offset_m", offset_m, within(5)),
       field("driven", driven), field("steer_factor", steer_factor, within(1)),
       field("longitudinal_factor", longitudinal_factor, within(0.01, 10)),
       field("lateral_factor", lateral_factor, within(0.01, 10)));
  }
};

// Springs, dampers and brakes are per wheel and act at the wheel.
struct AxleParams {
  double x_m = 0;
  double track_m = 0;
  double spring_n_per_m = 0;
  double damper_ns_per_m = 0;
  std::optional<double> bump_damper_ns_per_m;
  std::optional<double> rebound_damper_ns_per_m;
  double travel_m = 0;
  double suspension_bias_m = 0;
  double anti_roll_n_per_m = 0;
  std::optional<double> max_push_out_n;
  double max_steer_deg = 0;
  double brake_nm = 0;
  double handbrake_nm = 0;
  double handbrake_grip_loss = 0;
  bool driven = false;
  double torque_share = 1;
  DifferentialParams differential;
  WheelParams left;
  WheelParams right;

  std::optional<TireParams> tire;  // in place of the vehicle's
  double downforce_area_m2 = 0;
  double camber_deg = 0;
  double camber_gain_deg_per_m = 0;
  double toe_deg = 0;
  double caster_trail_m = 0;

  double unsprung_mass_kg = 0;
  double roll_center_height_m = 0;
  double anti_dive = 0;
  double anti_squat = 0;
  double spring_progression_n_per_m2 = 0;
  double bump_stop_m = 0;
  double bump_stop_n_per_m = 0;
  std::optional<Curve> damper_mps_n;
  std::optional<double> solid_spring_track_m;  // makes it a solid axle

  void serialize(auto& ar) {
    constexpr Rule kDamper = within(0, 1e8);
    constexpr Rule kBrake = within(0, 1e7);
    ar(field("x_m", x_m, within(25).required()),
       field("track_m", track_m, within(0, 25).required()),
       field("spring_n_per_m", spring_n_per_m, within(1, 1e9).required()),
       field("damper_ns_per_m", damper_ns_per_m, kDamper.required()),
       field("bump_damper_ns_per_m", bump_damper_ns_per_m, kDamper),
       field("rebound_damper_ns_per_m", rebound_damper_ns_per_m, kDamper),
       field("travel_m", travel_m, within(0.005, 5).required()),
       field("suspension_bias_m", suspension_bias_m, within(5)),
       field("anti_roll_n_per_m", anti_roll_n_per_m, within(0, 1e9)),
       field("max_push_out_n", max_push_out_n, within(0, 1e9)),
       field("max_steer_deg", max_steer_deg, within(70)), field("brake_nm", brake_nm, kBrake),
       field("handbrake_nm", handbrake_nm, kBrake),
       field("handbrake_grip_loss", handbrake_grip_loss, within(0, 0.99)), field("driven", driven),
       field("torque_share", torque_share, within(0.01, 100)), field("differential", differential),
       field("left", left), field("right", right), field("tire", tire, any().overlay()),
       field("downforce_area_m2", downforce_area_m2, within(100)),
       field("camber_deg", camber_deg, within(20)),
       field("camber_gain_deg_per_m", camber_gain_deg_per_m, within(200)),
       field("toe_deg", toe_deg, within(10)), field("caster_trail_m", caster_trail_m, within(0.5)),
       field("unsprung_mass_kg", unsprung_mass_kg, within(0, 1e5)),
       field("roll_center_height_m", roll_center_height_m, within(-1, 3)),
       field("anti_dive", anti_dive, within(-1, 1.5)),
       field("anti_squat", anti_squat, within(-1, 1.5)),
       field("spring_progression_n_per_m2", spring_progression_n_per_m2, within(0, 1e10)),
       field("bump_stop_m", bump_stop_m, within(0, 5)),
       field("bump_stop_n_per_m", bump_stop_n_per_m, within(0, 1e10)),
       field("damper_mps_n", damper_mps_n, within(1e8)),
       field("solid_spring_track_m", solid_spring_track_m, within(0.01, 25)));
  }
};

}  // namespace switchback
