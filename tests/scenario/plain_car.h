// A car with figures that are easy to work with, to which a test adds the keys that it is about.
#pragma once

#include <fmt/core.h>

#include <string>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "tests/support/rig/rig.h"

namespace switchback {

struct PlainCar {
  static constexpr double kMass = 1200;
  static constexpr double kHeight = 0.5;
  static constexpr double kWheelbase = 2.6;
  static constexpr double kTrack = 1.5;
  static constexpr double kSpring = 30000;
  static constexpr double kRadius = 0.3;
  static constexpr double kWheelLoad = kMass * kGravity / 4;

  // Lines of TOML, for each table.
  std::string body;
  std::string tire;
  std::string axles;
  std::string front;
  std::string rear;
  std::string power = "[motor]\ntop_speed_mps = 60\ntorque_nm = 1200\n";
  double front_share = 0.5;  // of the weight

  VehicleParams build(const std::string& file = "plain.toml") const {
    const std::string axle =
        "track_m = 1.5\nspring_n_per_m = 30000\ndamper_ns_per_m = 2500\n"
        "travel_m = 0.3\nbrake_nm = 1500\n" +
        axles;
    return parse_vehicle(fmt::format(R"(format = 1
name = "Plain"
kind = "wheeled"
[body]
mass_kg = 1200
size_m = [4, 1.7, 1.4]
center_of_mass_height_m = 0.5
{}
[tire]
radius_m = 0.3
inertia_kgm2 = 0.5
{}
[[axle]]
x_m = {}
max_steer_deg = 30
{}
{}
[[axle]]
x_m = {}
driven = true
{}
{}
{})",
                                     body, tire, kWheelbase * (1 - front_share), axle, front,
                                     -kWheelbase * front_share, axle, rear, power),
                         file);
  }
};

// At 20 m/s, with the road wheels turned left by an angle.
inline Rig in_steady_turn(const VehicleParams& car, double steer_deg) {
  Rig rig(car, plane_level(), {{}, 0, 20});
  while (rig.time() < 8) rig.step(rig.cruise(20, -steer_deg / 30));
  return rig;
}

inline double lateral_g(const Rig& rig) {
  return rig.speed() * rig.body().angular_velocity.z / kGravity;
}

inline Level plane_with(const std::string& keys, const std::string& tables = "") {
  return parse_level(
      "format = 1\nsleep = false\n" + keys + "\n[terrain]\nsize_m = [4000, 4000]\n" + tables,
      "plane.toml");
}

}  // namespace switchback
