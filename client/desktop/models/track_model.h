// A tank's two tracks, which follow its road wheels.
#pragma once

#include <vector>

#include "client/desktop/scene/scene.h"
#include "common/vehicle/telemetry.h"

namespace switchback::desktop {

struct TrackModel {
  SharedMesh belt;
  SharedMesh cleat;
  SharedMesh idler;
  // The raised wheels at both ends, in the body's frame.
  double idler_radius = 0;
  double idler_height = 0;
  double front = 0;
  double rear = 0;

  // In the body's frame.
  void add_instances(const Telemetry& telemetry, std::vector<MeshInstance>& instances) const;
};

// Around road wheels of `radius`, between the ends of a hull that stands on `ground`.
TrackModel make_track_model(double rear, double front, double ground, double radius);

}  // namespace switchback::desktop
