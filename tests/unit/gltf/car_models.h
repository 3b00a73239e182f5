// Generates models of cars and trucks, laid out in the ways that artists lay them out.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/core/rotation.h"

namespace switchback {

enum class CarBody : std::uint8_t { kSedan, kVan, kPickup, kFlatbed };

enum class WheelLayout : std::uint8_t {
  kNamedNodes,   // "wheel", with nothing to tell the front
  kNamedMeshes,  // square wheels, in nodes that have no names
  kUnnamed,
  kAxleNodes,    // two wheels and the rod between them in each, all connected
  kOneMisnamed,  // square wheels, of which one is "Cube.004"
  kOneMesh,      // with the body
  kLettered,     // "Wheel_A" and so on
  kTreadBlocks,  // around each unnamed wheel, not connected to it
  kOnPlinth,
  kSteered,  // and with a shadow under it, an arch over each wheel, and a spare
};

struct CarModel {
  static constexpr double kRadius = 0.36;
  static constexpr double kTrack = 1.56;

  CarBody body = CarBody::kSedan;
  WheelLayout layout = WheelLayout::kUnnamed;
  Basis axes;       // where its forward, left and up point in the file, as our axes name those
  double unit = 1;  // in a meter

  // From the nose, which is at 0, back to the tail.
  std::vector<double> axles() const;
  double length() const;
  std::string glb() const;
};

}  // namespace switchback
