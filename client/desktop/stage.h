// Turns a session into each frame's scene, and the instruments over it.
#pragma once

#include "client/desktop/scene/chase_camera.h"
#include "client/desktop/scene/fleet.h"
#include "client/desktop/scene/free_camera.h"
#include "client/desktop/session.h"

namespace switchback::desktop {

class Stage {
 public:
  // `aspect` is the window's width over its height. `input` flies a free camera.
  Scene compose(const Session& session, const Input& input, double now, double aspect);
  // For the scene that was last composed, while playing.
  void draw_instruments(const Session& session) const;
  const Fleet& fleet() const { return fleet_; }
  const View& view() const { return view_; }

 private:
  View aim_camera(const Session& session, const Input& input, double elapsed);
  void draw_vehicle_instruments(const Session& session, const PosedVehicle& vehicle) const;
  // Empty when there is nothing to say.
  std::string hint(const Session& session) const;
  void draw_name_tags(const Session& session) const;

  Fleet fleet_;
  ChaseCamera camera_;
  std::optional<FreeCamera> free_camera_;
  View view_{.eye = looking_at({}, {1, -1, 0.65})};  // at the sky, until there is a level
  bool has_followed_ = false;
  std::optional<double> last_time_;
};

}  // namespace switchback::desktop
