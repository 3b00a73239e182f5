// A tire's figures. tire_grip.cpp has the models that turn them into force.
#pragma once

#include <optional>

#include "common/core/vec.h"
#include "common/vehicle/parts/tire_params.h"

namespace switchback {

// Slip is measured against at least this speed, in m/s. Below it, the tread holds by stretching.
inline constexpr double kCreepSpeed = 0.5;

// Force over load. It rises along the cubic of the brush model to the extremum, and falls along
// another to the asymptote, flat at both points.
struct SlipCurve {
  double extremum_slip = 0;  // a slip ratio, or the tangent of a slip angle
  double extremum_grip = 0;
  double asymptote_slip = 0;
  double asymptote_grip = 0;
  // In place of the cubic's 3: the slope at no slip, over that of a line to the extremum.
  double steepness = 0;
};

struct Tire {
  TireModel model = TireModel::kSlipCurves;
  SlipCurve along;
  SlipCurve across;
  Curve arcade_grip;
  double static_load = 0;  // N
  double load_sensitivity = 0;
  double max_load = 0;  // N; a higher load gives no more grip
  bool holds = true;

  // Each of these is true of all of a vehicle's tires if it is of one, since they go four at a
  // time.
  bool is_load_sensitive = false;
  bool has_steepness = false;
  bool is_detailed = false;  // by any figure below

  double nominal_load = 0;  // N, at which its figures hold
  double stiffness_load_sensitivity = 0;
  double relaxation_length = 0;
  double camber_slip = 0;  // the slip angle that gives as much force as a unit of lean
  double trail = 0;        // m, at no slip
  bool roll_moves_contact = true;
  std::optional<MagicFormulaParams> magic_formula;
};

// `front` picks the arcade model's curve. The factors scale grip along and across the wheel.
Tire build_tire(const TireParams& params, double static_load, bool front, Vec2 factors);

// The tire for one tick, as a damper with a limit. Along (x) and across (y) the wheel, the force is
// load × stiffness × slip velocity, scaled down as a whole to lie within the ellipse load × limit.
// It equals the model's curve at the slip that the tick starts with.
struct Grip {
  Vec2 stiffness;  // s/m
  Vec2 limit;
};

// `slip` is the tread's velocity over the ground, reversed: the way that the force points.
// `rolling_speed` is the hub's along the wheel, and `friction` scales grip in each direction.
Grip grip_for(const Tire& tire, Vec2 slip, double rolling_speed, Vec2 friction);

}  // namespace switchback
