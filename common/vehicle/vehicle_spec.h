// What a kind of vehicle publishes about each of its models: all that code outside the kind needs
// to place it, draw it, drive it and keep clear of it. readout.h has what changes with the state.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "common/core/box.h"
#include "common/core/curve.h"
#include "common/vehicle/parts/axle_params.h"
#include "common/vehicle/parts/powertrain_params.h"
#include "common/vehicle/parts/tire_params.h"

namespace switchback {

// What fills a chassis's box. Round shapes stand upright.
enum class BodyShape : std::uint8_t { kBox, kCylinder, kCone, kSphere };
constexpr auto enum_names(BodyShape /*tag*/) {
  return std::to_array<std::string_view>({"box", "cylinder", "cone", "sphere"});
}

// Where a vehicle can go by its own means.
enum class MovementDomain : std::uint8_t { kLand, kWater, kLandAndWater, kAir };

// How a vehicle is propelled and steered. AI drivers and key bindings go by this.
enum class Locomotion : std::uint8_t {
  kNone,  // it is towed, pushed or fixed
  kSteeredWheels,
  kLeaningWheels,  // steered wheels in one line
  kSkidSteer,      // by the difference in torque between its sides
  kFans,           // which push ahead, push sideways and turn it
  kPropeller,      // with a rudder in its wash
  kRotor,
};

// Of a vehicle that rolls on tires or tracks. `build_wheels` lays them out.
struct WheelSpec {
  TireParams tire;
  std::vector<AxleParams> axles;
  bool tracked = false;
  bool has_parking_leg = false;  // which is then the first wheel of the probes and the telemetry
  double drive_torque = 0;       // N·m at all wheels together, at most
  double driven_share = 1;       // of its weight, that gives traction
  double turn_grip_loss = 0;     // the share of side grip that wheels give up at full steering
  Curve lock_by_speed{{0, 1}};   // the share of `max_steer` that full steering gives
};

// What turns the wheels, where that is simulated: an engine with a gearbox, or a motor.
struct PowertrainSpec {
  std::optional<EngineParams> engine;
  std::optional<GearboxParams> gearbox;
  std::optional<MotorParams> motor;
};

// The most that fans or a propeller push with, in N.
struct ThrustSpec {
  double forward = 0;
  double reverse = 0;
  double sideways = 0;
};

// The air that a rotor or a cushion blows along the ground, in meters.
struct DownwashSpec {
  double radius = 0;  // of the ring from which it spreads
  double reach = 0;   // the height over the ground at which it is spent
};

struct VehicleSpec {
  Box chassis;                // the collision shape, in the body's frame
  double radius = 0;          // around the center of mass, with the wheels
  double arm_reach = 0;       // the same, of any tool
  double rest_height = 0;     // of the center of mass above the ground
  double wheelbase = 0;       // from the front axle to the axis that the vehicle turns about
  double max_steer = 0;       // radians, at the middle of the front axle
  double top_speed = 0;       // as gearing or a cap allows
  double grip = 0;            // sideways, on a surface of friction 1
  double max_engine_rpm = 0;  // where its tachometer ends; 0 if it shows no revs and no gear
  BodyShape shape = BodyShape::kBox;
  MovementDomain domain = MovementDomain::kLand;
  Locomotion locomotion = Locomotion::kNone;
  bool is_prop = false;   // a crate or a cone, which makes no sparks and wears no livery
  bool anchored = false;  // nothing moves it
  bool is_solid = true;   // false for a pad, which others pass through
  std::optional<double> float_height;  // of the center of mass above water, if it stays up
  // In the body's frame: where a trailer joins it and where it joins a hitch, if it can.
  std::optional<Vec3> hitch;
  std::optional<Vec3> coupler;
  std::optional<WheelSpec> wheels;
  PowertrainSpec powertrain;
  ThrustSpec thrust;
  std::optional<DownwashSpec> downwash;

  double reach() const { return std::max(radius, arm_reach); }
  bool steers_wheels() const {
    return locomotion == Locomotion::kSteeredWheels || locomotion == Locomotion::kLeaningWheels;
  }
  // A tow rope runs from the tug's rear eye to the front eye of what it tows.
  Vec3 front_eye() const {
    return {chassis.max.x, 0, std::clamp(0.0, chassis.min.z, chassis.max.z)};
  }
  Vec3 rear_eye() const { return {chassis.min.x, 0, front_eye().z}; }
};

}  // namespace switchback
