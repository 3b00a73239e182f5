// Turns a session into each frame's scene, and the instruments over it.
#pragma once

#include "client/desktop/scene/camera_rig.h"
#include "client/desktop/session.h"

namespace switchback::desktop {

class Stage {
 public:
  explicit Stage(CameraKind camera) : rig_(camera) {}

  // `aspect` is the window's width over its height. `mixer` flies and turns the camera.
  Scene compose(const Session& session, const InputMixer& mixer, double now, double aspect);
  // For the scene that was last composed, while playing.
  void draw_instruments(const Session& session) const;
  // In place of any other hint, for a few seconds.
  void announce(std::string text);
  void next_camera(const Session& session);
  CameraRig& rig() { return rig_; }
  // The view is a free camera's, which the server needs to know of.
  bool flies(const Session& session) const;
  const Fleet& fleet() const { return fleet_; }
  const View& view() const { return view_; }

 private:
  View aim_camera(const Session& session, const InputMixer& mixer, double elapsed);
  void draw_vehicle_instruments(const Session& session, const PosedVehicle& vehicle) const;
  // Empty when there is nothing to say.
  std::string hint(const Session& session) const;

  Fleet fleet_;
  CameraRig rig_;
  View view_{.eye = looking_at({}, {1, -1, 0.65})};  // at the sky, until there is a level
  std::string announcement_;
  double announcement_left_ = 0;  // s
  std::optional<double> last_time_;
};

}  // namespace switchback::desktop
