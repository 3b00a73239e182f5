// A road test: figures found by driving the real simulation on a plane of friction 1, at 60 Hz.
// docs/lab.md defines each of them.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "common/vehicle/vehicle_params.h"

namespace switchback {

struct Measured {
  std::optional<double> value;
  std::string reason;  // why there is no value

  static Measured none(std::string why) { return {std::nullopt, std::move(why)}; }
};

struct Measurements {
  Measured zero_to_100_kmh;      // s
  Measured top_speed;            // m/s
  Measured braking_distance;     // m, from 100 km/h
  Measured skidpad;              // g
  Measured turning_circle;       // m across
  Measured steepest_grade;       // percent
  Measured ride_frequency;       // Hz
  Measured understeer_gradient;  // degrees for each g
  Measured roll_gradient;        // likewise
  Measured yaw_response_time;    // s, after a step of steering
  Measured yaw_overshoot;        // percent
};

Measurements measure(const VehicleParams& params);

}  // namespace switchback
