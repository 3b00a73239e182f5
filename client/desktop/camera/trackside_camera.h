// Cameras that stand beside a vehicle's way, and pan, zoom and cut as on television.
#pragma once

#include <optional>

#include "client/desktop/scene/view.h"
#include "common/level/racetrack.h"
#include "common/sim/world.h"

namespace switchback::desktop {

// It serves one world. On a course the cameras stand in the same places on every lap. Elsewhere
// each is put where the vehicle is heading.
class TracksideCamera {
 public:
  explicit TracksideCamera(const Level& level);

  // `elapsed` is the seconds since the last call.
  View follow(const World& world, const VehicleState& vehicle, double elapsed);

 private:
  // A point that the vehicle is expected to pass.
  struct PassingPoint {
    Vec2 at;
    Vec2 side;            // a unit vector across its way, toward the better side
    double distance = 0;  // m from the point to a camera
  };

  bool needs_cut(const World& world, const VehicleState& vehicle, double elapsed);
  std::optional<PassingPoint> next_on_course(const BodyState& body) const;
  Vec3 place(const World& world, const VehicleState& vehicle) const;

  std::optional<Racetrack> track_;
  VehicleId subject_ = kNoVehicle;
  Vec3 last_position_;
  Vec3 eye_;
  double shot_time_ = 0;    // s since the last cut
  double hidden_time_ = 0;  // s for which something has been in the way
};

}  // namespace switchback::desktop
