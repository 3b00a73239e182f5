// The [tire] table of a vehicle file.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "common/core/curve.h"
#include "common/core/field.h"
#include "common/vehicle/parts/magic_formula_params.h"

namespace switchback {

enum class TireModel : std::uint8_t { kSlipCurves, kOffroad, kArcade, kMagicFormula };
constexpr auto enum_names(TireModel /*tag*/) {
  return std::to_array<std::string_view>({"slip-curves", "offroad", "arcade", "magic-formula"});
}

enum class WheelShape : std::uint8_t { kCylinder, kRay };
constexpr auto enum_names(WheelShape /*tag*/) {
  return std::to_array<std::string_view>({"cylinder", "ray"});
}

inline constexpr Rule kGripRule = within(0.01, 10);

struct LongitudinalCurve {
  double extremum_slip = 0.15;
  double extremum_grip = 1.1;
  double asymptote_slip = 1;
  double asymptote_grip = 0.85;
  std::optional<double> stiffness_n;

  void serialize(auto& ar) {
    ar(field("extremum_slip", extremum_slip, within(0.01, 2)),
       field("extremum_grip", extremum_grip, kGripRule),
       field("asymptote_slip", asymptote_slip, within(0.02, 10)),
       field("asymptote_grip", asymptote_grip, kGripRule),
       field("stiffness_n", stiffness_n, within(0.1, 1e9)));
  }
};

struct LateralCurve {
  double extremum_slip_deg = 8.5;
  double extremum_grip = 1;
  double asymptote_slip_deg = 45;
  double asymptote_grip = 0.9;
  std::optional<double> stiffness_n_per_deg;

  void serialize(auto& ar) {
    ar(field("extremum_slip_deg", extremum_slip_deg, within(0.5, 60)),
       field("extremum_grip", extremum_grip, kGripRule),
       field("asymptote_slip_deg", asymptote_slip_deg, within(1, 90)),
       field("asymptote_grip", asymptote_grip, kGripRule),
       field("stiffness_n_per_deg", stiffness_n_per_deg, within(0.01, 1e8)));
  }
};

struct OffroadTireParams {
  double grip = 1;
  double side_stiffness = 8;

  void serialize(auto& ar) {
    ar(field("grip", grip, kGripRule), field("side_stiffness", side_stiffness, within(0.1, 100)));
  }
};

struct ArcadeTireParams {
  Curve front_grip{{0, 0.6}, {0.3, 0.3}, {1, 0.1}};
  Curve rear_grip{{0, 0.7}, {0.3, 0.3}, {1, 0.1}};
  double max_grip = 3;

  void serialize(auto& ar) {
    ar(field("front_grip", front_grip, within(0, 1)), field("rear_grip", rear_grip, within(0, 1)),
       field("max_grip", max_grip, kGripRule));
  }
};

struct TireParams {
  double radius_m = 0;
  double width_m = 0.2;
  double inertia_kgm2 = 1.5;
  double rolling_resistance = 0;

  WheelShape contact = WheelShape::kCylinder;
  bool suspension_axis_normals = false;
  double max_slope_deg = 70;

  TireModel model = TireModel::kSlipCurves;
  LongitudinalCurve longitudinal;
  LateralCurve lateral;
  OffroadTireParams offroad;
  ArcadeTireParams arcade;
  double load_sensitivity = 0;
  double max_load_factor = 100;
  bool low_speed_hold = true;

  std::optional<MagicFormulaParams> magic_formula;
  std::optional<double> nominal_load_n;
  std::optional<double> stiffness_load_sensitivity;
  std::optional<double> vertical_rate_n_per_m;
  double vertical_damping_ns_per_m = 0;
  double relaxation_length_m = 0;
  std::optional<double> camber_stiffness_n_per_deg;
  std::optional<double> pneumatic_trail_m;
  bool roll_moves_contact = true;

  void serialize(auto& ar) {
    ar(field("radius_m", radius_m, within(0.02, 3).required()),
       field("width_m", width_m, within(0.01, 3)),
       field("inertia_kgm2", inertia_kgm2, within(1e-5, 1e5)),
       field("rolling_resistance", rolling_resistance, within(0, 1)), field("contact", contact),
       field("suspension_axis_normals", suspension_axis_normals),
       field("max_slope_deg", max_slope_deg, within(1, 180)), field("model", model),
       field("longitudinal", longitudinal), field("lateral", lateral), field("offroad", offroad),
       field("arcade", arcade), field("load_sensitivity", load_sensitivity, within(0, 0.5)),
       field("max_load_factor", max_load_factor, within(1, 100)),
       field("low_speed_hold", low_speed_hold), field("magic_formula", magic_formula),
       field("nominal_load_n", nominal_load_n, within(0.1, 1e7)),
       field("stiffness_load_sensitivity", stiffness_load_sensitivity, within(0, 0.9)),
       field("vertical_rate_n_per_m", vertical_rate_n_per_m, within(1, 1e10)),
       field("vertical_damping_ns_per_m", vertical_damping_ns_per_m, within(0, 1e8)),
       field("relaxation_length_m", relaxation_length_m, within(0, 5)),
       field("camber_stiffness_n_per_deg", camber_stiffness_n_per_deg, within(0, 1e7)),
       field("pneumatic_trail_m", pneumatic_trail_m, within(0, 0.5)),
       field("roll_moves_contact", roll_moves_contact));
  }
};

}  // namespace switchback
