// What an arm carries from tick to tick. Its tool's motion is kept in the vehicle's frame, so that
// whatever moves or corrects the vehicle takes the tool along.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "common/core/field.h"
#include "common/core/ids.h"
#include "common/core/inline_vector.h"
#include "common/core/rotation.h"

namespace switchback {

inline constexpr std::size_t kMaxArms = 3;
inline constexpr double kMaxCableLength = 100;   // m
inline constexpr double kMaxToolDistance = 200;  // m

// A tool's pose is in single precision, which is fine so near the vehicle, and halves what its
// driver is sent.

// A claw's grip on a load, or a harpoon's seat in one.
struct ArmHold {
  static constexpr std::uint8_t kAnywhere = 255;

  VehicleId load = kNoVehicle;
  // In the load's frame: where the palm or the tip belongs now, and how the tool is turned.
  FloatVec3 at{};
  FloatQuat turn{1, 0, 0, 0};
  std::uint8_t grip = kAnywhere;  // among the load's
  float along = 0;                // m: where a spline was gripped, or how deep a harpoon is
  float turn_left = 0;            // radians, while it turns the load end for end
  float closing_time = 0;         // s that the tool has been on its way to its seat
  bool seated = false;
  bool driven_home = false;  // a harpoon has reached its full depth
  bool winching = false;

  bool operator==(const ArmHold&) const = default;
  void serialize(auto& ar) {
    ar(field("load", load), field("at_m", at, within(kMaxToolDistance).in_steps(1.0 / 1024)),
       field("turn", turn, within(1.001).in_steps(1.0 / 2048)), field("grip", grip),
       field("along_m", along, within(-1, 1e4).in_steps(1.0 / 1024)),
       field("turn_left_rad", turn_left, within(0, 4).in_steps(1.0 / 64)),
       field("closing_time_s", closing_time, within(0, 4).local()), field("seated", seated),
       field("driven_home", driven_home), field("winching", winching));
  }
};

struct ArmState {
  FloatVec3 place{};
  FloatQuat orientation{1, 0, 0, 0};
  FloatVec3 velocity{};
  FloatVec3 spin{};
  FloatVec3 target{};
  float twist = 0;  // of the target, in radians to the left
  float energy = 1;
  float jaw = 0;    // from open to closed
  float cable = 0;  // m that are paid out
  bool closing = false;
  bool selected = false;  // the operator's controls work it
  std::optional<ArmHold> hold;

  bool operator==(const ArmState&) const = default;
  void serialize(auto& ar) {
    constexpr Rule kPlace = within(kMaxToolDistance).in_steps(1.0 / 256);
    constexpr Rule kMotion = within(1000).in_steps(1.0 / 64);
    ar(field("place_m", place, kPlace),
       field("orientation", orientation, within(1.001).in_steps(1.0 / 1024)),
       field("velocity_mps", velocity, kMotion), field("spin_radps", spin, kMotion),
       field("target_m", target, kPlace),
       field("twist_rad", twist, within(3.2).in_steps(1.0 / 512)),
       field("energy", energy, within(0, 1).in_steps(1.0 / 256)),
       field("jaw", jaw, within(0, 1).in_steps(1.0 / 32)),
       field("cable_m", cable, within(0, kMaxToolDistance).in_steps(1.0 / 256)),
       field("closing", closing), field("selected", selected), field("hold", hold));
  }
};

using ArmStates = InlineVector<ArmState, kMaxArms>;

}  // namespace switchback
