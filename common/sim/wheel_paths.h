// Looks along the paths of a vehicle's wheels in the coming tick, for what one cast would miss.
#pragma once

#include "common/level/terrain_index.h"
#include "common/level/wheel_cast.h"
#include "common/sim/ground_probe.h"

namespace switchback {

// A face whose normal has less than this along a wheel's suspension is met from the side, unless it
// is over the wheel.
inline constexpr double kMinBearingNormal = 0.35;
inline constexpr double kOverheadNormal = -0.5;

// Of four wheels. Each `examine` adds what it finds to the outlook.
class WheelPaths {
 public:
  // The shapes and the outlook must outlive it.
  WheelPaths(const SimBody& body, const WheelShapes& shapes, const Quad& travel, double dt,
             WheelOutlook& outlook);

  // Widens boxes in the world to all the space that each wheel can fill.
  void widen(QuadBox& bounds) const;
  // `near` bounds the terrain around the vehicle.
  void examine_terrain(const TerrainIndex& terrain, const TerrainBounds& near) const;
  void examine_triangle(const QuadMask& wheels, const QuadTriangle& triangle) const;
  // An edge meets a tire at a slope that no face has.
  void examine_contact(const WheelContact& contact) const;

 private:
  void note_approach(const Quad& approach) const;
  Quad sample_terrain_approach(const TerrainIndex& terrain) const;

  Quad half_travel_;
  Quad3 middle_;  // of the hub's travel
  Quad3 reach_;   // from there, along each of the wheel's axes
  Quad3 motion_;
  Quad3 local_motion_;
  const SimBody& body_;
  const WheelShapes& shapes_;
  WheelOutlook& outlook_;
  double steps_per_meter_;  // of approach
};

}  // namespace switchback
