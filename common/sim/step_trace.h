// The shapes, forces and contacts of one step, for debug drawing. Points are in the world, as the
// step began, and forces are in newtons.
#pragma once

#include <vector>

#include "common/core/box.h"
#include "common/core/ids.h"
#include "common/level/triangle_tree.h"
#include "common/vehicle/telemetry.h"
#include "common/vehicle/vehicle_model.h"

namespace switchback {

struct HullEdge {
  Vec3 from;
  Vec3 to;
  bool faces_eye = false;
};

// One that sleeps, is anchored or is guided by a rail has no forces of its own.
struct VehicleTrace {
  VehicleId id = kNoVehicle;
  const VehicleModel* model = nullptr;  // the world's
  Frame frame;
  std::vector<HullEdge> edges;
  Telemetry telemetry;
  // What is left besides weight, wheels and buoyancy: thrust, lift, drag and assists, summed at the
  // center of mass.
  Vec3 thrust_and_drag;
  std::vector<Vec3> contact_points;          // of the chassis
  std::vector<AppliedForce> contact_forces;  // of each thing that it touches or is tied to
};

struct StepTrace {
  // The caller sets these two.
  Vec3 eye;
  Box solids_within;

  std::vector<VehicleTrace> vehicles;  // in order of id
  std::vector<Triangle> solids;        // of the fixed and moving solids, those that face the eye
};

}  // namespace switchback
