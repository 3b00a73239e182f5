// The tables of a vehicle file that make and deliver power.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "common/core/curve.h"
#include "common/core/field.h"
#include "common/vehicle/parts/part_states.h"

namespace switchback {

enum class SpeedFeedback : std::uint8_t { kMean, kFastest };
constexpr auto enum_names(SpeedFeedback /*tag*/) {
  return std::to_array<std::string_view>({"mean", "fastest"});
}

struct EngineParams {
  double idle_rpm = 800;
  double max_rpm = 0;
  Curve torque_rpm_nm;
  std::optional<double> inertia_kgm2;
  std::optional<double> braking_nm;
  SpeedFeedback speed_feedback = SpeedFeedback::kMean;

  void serialize(auto& ar) {
    ar(field("idle_rpm", idle_rpm, within(0, 3e4)),
       field("max_rpm", max_rpm, within(100, 5e4).required()),
       field("torque_rpm_nm", torque_rpm_nm, within(0, 1e6).required()),
       field("inertia_kgm2", inertia_kgm2, within(1e-6, 1e3)),
       field("braking_nm", braking_nm, within(0, 1e6)), field("speed_feedback", speed_feedback));
  }
};

// In place of the clutch.
struct TorqueConverterParams {
  double stall_rpm = 0;
  double stall_torque_ratio = 2;
  int lockup_gear = 3;

  void serialize(auto& ar) {
    ar(field("stall_rpm", stall_rpm, within(100, 5e4).required()),
       field("stall_torque_ratio", stall_torque_ratio, within(1, 3)),
       field("lockup_gear", lockup_gear, within(2, kMaxGears + 1)));
  }
};

struct GearboxParams {
  bool automatic = true;
  std::vector<double> ratios;
  std::optional<double> reverse_ratio;
  double final_drive = 1;
  double efficiency = 1;
  double shift_time_s = 0.25;
  std::optional<double> clutch_nm;
  std::optional<double> launch_rpm;
  std::optional<TorqueConverterParams> torque_converter;

  void serialize(auto& ar) {
    constexpr Rule kRatio = within(0.05, 200);
    ar(field("automatic", automatic), field("ratios", ratios, kRatio.at_most(kMaxGears).required()),
       field("reverse_ratio", reverse_ratio, kRatio), field("final_drive", final_drive, kRatio),
       field("efficiency", efficiency, within(0.1, 1)),
       field("shift_time_s", shift_time_s, within(0, 5)),
       field("clutch_nm", clutch_nm, within(0.001, 1e7)),
       field("launch_rpm", launch_rpm, within(1, 5e4)),
       field("torque_converter", torque_converter));
  }
};

// In place of an engine and a gearbox: torque at the wheels by speed.
struct MotorParams {
  double top_speed_mps = 0;
  double torque_nm = 0;
  Curve power_curve{{0, 1}, {0.6, 1}, {1, 0.3}};
  double reverse_share = 0.4;
  double regen_torque_nm = 0;
  double coast_regen_share = 0;

  void serialize(auto& ar) {
    ar(field("top_speed_mps", top_speed_mps, within(0.1, 300).required()),
       field("torque_nm", torque_nm, within(0, 1e7).required()),
       field("power_curve", power_curve, within(0, 1)),
       field("reverse_share", reverse_share, within(0.01, 1)),
       field("regen_torque_nm", regen_torque_nm, within(0, 1e7)),
       field("coast_regen_share", coast_regen_share, within(0, 1)));
  }
};

enum class DifferentialType : std::uint8_t { kOpen, kLimitedSlip, kLocked };
constexpr auto enum_names(DifferentialType /*tag*/) {
  return std::to_array<std::string_view>({"open", "limited-slip", "locked"});
}

struct DifferentialParams {
  DifferentialType type = DifferentialType::kOpen;
  double bias_ratio = 2.5;
  double preload_nm = 50;

  void serialize(auto& ar) {
    ar(field("type", type), field("bias_ratio", bias_ratio, within(1, 100)),
       field("preload_nm", preload_nm, within(0, 1e6)));
  }
};

struct DrivetrainParams {
  DifferentialParams center_differential;
  double reaction_torque = 0;
  bool abs = false;
  bool traction_control = false;
  bool stability_control = false;
  bool auto_hold = false;
  std::optional<double> max_reverse_speed_mps;

  void serialize(auto& ar) {
    ar(field("center_differential", center_differential),
       field("reaction_torque", reaction_torque, within(0, 10)), field("abs", abs),
       field("traction_control", traction_control), field("stability_control", stability_control),
       field("auto_hold", auto_hold),
       field("max_reverse_speed_mps", max_reverse_speed_mps, within(0.1, 300)));
  }
};

}  // namespace switchback
