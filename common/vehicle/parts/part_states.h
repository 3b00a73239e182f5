// What the parts of a vehicle carry from tick to tick.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "common/core/field.h"
#include "common/core/inline_vector.h"

namespace switchback {

inline constexpr std::size_t kMaxWheels = 24;
inline constexpr double kMaxHubRate = 100;    // m/s
inline constexpr double kMaxLinkForce = 1e8;  // N
inline constexpr int kMaxGears = 24;
inline constexpr double kMaxShaftSpeed = 8192;  // rad/s

struct WheelState {
  float spin = 0;  // rad/s; positive rolls forward
  // How far the tread is drawn along and across the wheel, in meters. It holds a slow vehicle.
  float tread_along = 0;
  float tread_across = 0;
  std::uint16_t rotation = 0;  // in 65,536ths of a turn

  bool operator==(const WheelState&) const = default;
  void serialize(auto& ar) {
    ar(field("spin_radps", spin, within(kMaxShaftSpeed).in_steps(0.5)),
       field("tread_along_m", tread_along, within(1).local()),
       field("tread_across_m", tread_across, within(1).local()),
       field("rotation", rotation, any().local()));
  }
};

// Front to back, left first.
using WheelStates = InlineVector<WheelState, kMaxWheels>;

// Of a wheel that moves on its tire as well as on its spring.
struct HubState {
  float compression = 0;  // m, of its suspension
  float rate = 0;         // m/s
  float link_force = 0;   // N of its load that passed by the spring, for a hub with no mass

  bool operator==(const HubState&) const = default;
  void serialize(auto& ar) {
    ar(field("compression_m", compression, within(0, 10)),
       field("rate_mps", rate, within(kMaxHubRate)),
       field("link_force_n", link_force, within(kMaxLinkForce)));
  }
};

// One for each wheel. With any other count, the next step starts them at rest.
using HubStates = InlineVector<HubState, kMaxWheels>;

struct PowertrainState {
  float engine_speed = 0;  // rad/s
  std::int8_t gear = 1;    // -1 is reverse and 0 is neutral
  float shift_time_left = 0;

  bool operator==(const PowertrainState&) const = default;
  void serialize(auto& ar) {
    ar(field("engine_speed_radps", engine_speed, within(0, kMaxShaftSpeed).in_steps(4)),
       field("gear", gear, within(-1, kMaxGears)),
       field("shift_time_left_s", shift_time_left, within(0, 16).in_steps(1.0 / 32)));
  }
};

// Radians from the nose: yaw is to the right, and pitch is up.
struct TurretState {
  float yaw = 0;
  float pitch = 0;
  float reload = 0;  // s until its gun can fire

  bool operator==(const TurretState&) const = default;
  void serialize(auto& ar) {
    constexpr Rule kAngle = within(3.2).in_steps(1.0 / 1024);
    ar(field("yaw_rad", yaw, kAngle), field("pitch_rad", pitch, kAngle),
       field("reload_s", reload, within(0, 60).local()));
  }
};

// Of a kind that is nothing but its body.
struct NoState {
  static constexpr std::string_view kName = "none";
  bool operator==(const NoState&) const = default;
  void serialize(auto& /*ar*/) {}
};

}  // namespace switchback
