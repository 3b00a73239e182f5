// The few facts about a vehicle that code outside its kind needs: to draw it, place it, steer it
// and keep clear of it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "common/core/box.h"

namespace switchback {

// What fills a chassis's box. Round shapes stand upright.
enum class BodyShape : std::uint8_t { kBox, kCylinder, kCone };
constexpr auto enum_names(BodyShape /*tag*/) {
  return std::to_array<std::string_view>({"box", "cylinder", "cone"});
}

// Where a vehicle can go by its own means.
enum class Habitat : std::uint8_t { kLand, kWater, kLandAndWater, kAir };

struct Outline {
  Box chassis;             // the collision shape, in the body's frame
  double radius = 0;       // around the center of mass, with the wheels
  double arm_reach = 0;    // the same, of any tool
  double rest_height = 0;  // of the center of mass above the ground
  double wheelbase = 0;    // from the front axle to the axis that the vehicle turns about
  double max_steer = 0;    // radians, at the middle of the front axle
  double top_speed = 0;    // as gearing or a cap allows
  double grip = 0;         // sideways, on a surface of friction 1
  double max_engine_rpm = 0;
  BodyShape shape = BodyShape::kBox;
  Habitat habitat = Habitat::kLand;
  bool anchored = false;               // nothing moves it
  std::optional<double> float_height;  // of the center of mass above water, if it stays up
  // In the body's frame: where a trailer joins it and where it joins a hitch, if it can.
  std::optional<Vec3> hitch;
  std::optional<Vec3> coupler;

  double reach() const { return std::max(radius, arm_reach); }
  // A tow rope runs from the tug's rear eye to the front eye of what it tows.
  Vec3 front_eye() const {
    return {chassis.max.x, 0, std::clamp(0.0, chassis.min.z, chassis.max.z)};
  }
  Vec3 rear_eye() const { return {chassis.min.x, 0, front_eye().z}; }
};

}  // namespace switchback
