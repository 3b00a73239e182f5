// Turns a session into each frame's scene, and the instruments over it.
#pragma once

#include "client/desktop/camera/camera_rig.h"
#include "client/desktop/session/client_session.h"

namespace switchback::desktop {

class SceneBuilder {
 public:
  explicit SceneBuilder(CameraKind camera) : rig_(camera) {}

  // `aspect` is the window's width over its height. `input_builder` flies and turns the camera.
  Scene build_scene(const ClientSession& session, const InputBuilder& input_builder, double now,
                    double aspect);
  // For the scene that was last composed, while playing.
  void draw_instruments(const ClientSession& session) const;
  // In place of any other hint, for a few seconds.
  void announce(std::string text);
  void next_camera(const ClientSession& session);
  CameraRig& rig() { return rig_; }
  // The view is a free camera's, which the server needs to know of.
  bool flies(const ClientSession& session) const;
  const VehicleVisuals& visuals() const { return visuals_; }
  const View& view() const { return view_; }

 private:
  View aim_camera(const ClientSession& session, const InputBuilder& input_builder, double elapsed);
  void draw_vehicle_instruments(const ClientSession& session, const PosedVehicle& vehicle) const;
  // Empty when there is nothing to say.
  std::string hint(const ClientSession& session) const;

  VehicleVisuals visuals_;
  CameraRig rig_;
  View view_{.eye = looking_at({}, {1, -1, 0.65})};  // at the sky, until there is a level
  std::string announcement_;
  double announcement_left_ = 0;  // s
  std::optional<double> last_time_;
};

}  // namespace switchback::desktop
