// A road test: figures found by driving the real simulation on a plane of friction 1, at 60 Hz.
// docs/reference/lab.md defines each of them.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "common/vehicle/vehicle_params.h"

namespace switchback {

struct Measurement {
  std::optional<double> value;
  std::string reason;  // why there is no value

  static Measurement none(std::string why) { return {std::nullopt, std::move(why)}; }
};

struct Measurements {
  Measurement zero_to_100_kmh;      // s
  Measurement top_speed;            // m/s
  Measurement braking_distance;     // m, from 100 km/h
  Measurement skidpad;              // g
  Measurement turning_circle;       // m across
  Measurement steepest_grade;       // percent
  Measurement ride_frequency;       // Hz
  Measurement understeer_gradient;  // degrees for each g
  Measurement roll_gradient;        // likewise
  Measurement yaw_response_time;    // s, after a step of steering
  Measurement yaw_overshoot;        // percent
};

Measurements measure(const VehicleParams& params);

}  // namespace switchback
