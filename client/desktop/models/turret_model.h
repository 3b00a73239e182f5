// A turret and its barrel, for any vehicle that has one.
#pragma once

#include <vector>

#include "client/desktop/scene/scene.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop {

struct TurretModel {
  SharedMesh housing;
  SharedMesh barrel;
  Vec3 base;      // in the body's frame
  Vec3 trunnion;  // from the base, in the house's frame

  // In the body's frame. A positive yaw is right, and a positive pitch is up.
  void add_instances(double yaw, double pitch, std::vector<MeshInstance>& instances) const;
};

TurretModel make_turret_model(const VehicleParams& params);

}  // namespace switchback::desktop
