// All that acts on one vehicle in one tick. Points are in the world, and forces in newtons.
#pragma once

#include <optional>
#include <vector>

#include "common/core/ids.h"
#include "common/core/rotation.h"
#include "common/vehicle/ground.h"
#include "common/vehicle/telemetry.h"

namespace switchback {
struct Model;
}  // namespace switchback

namespace switchback::desktop::physics {

struct Force {
  Vec3 at;
  Vec3 force;
};

// Of a tire, a road wheel, a skid or a corner of a skirt. Pairs are along it (x) and to its left.
struct WheelReading {
  WheelTelemetry telemetry;
  Probe probe;
  Vec2 force;
  // The half axes of its friction ellipse. None in the air, and on another vehicle.
  std::optional<Vec2> limit;

  // The share of its grip in use: 1 on the ellipse.
  double usage() const {
    if (!limit || limit->x <= 0 || limit->y <= 0) return 0;
    return length(Vec2{force.x / limit->x, force.y / limit->y});
  }
};

struct Reading {
  VehicleId vehicle = kNoVehicle;
  const Model* model = nullptr;  // its examiner's
  Frame frame;
  std::vector<WheelReading> wheels;
  std::vector<Force> buoyancy;  // one for each wet float
  // What is left besides weight: thrust, lift, drag and assists, summed at the center of mass.
  Vec3 thrust_and_drag;
  std::vector<Vec3> contact_points;   // of the chassis
  std::vector<Force> contact_forces;  // the push of each thing that it touches, and hitches' pull
};

}  // namespace switchback::desktop::physics
