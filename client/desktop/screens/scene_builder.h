// Builds each frame's scene from a session: it poses the vehicles and aims the camera.
#pragma once

#include <optional>

#include "client/desktop/camera/camera_rig.h"
#include "client/desktop/hud/hud.h"
#include "client/desktop/session/client_session.h"

namespace switchback::desktop {

class SceneBuilder {
 public:
  // The preferences outlive this.
  SceneBuilder(CameraKind camera, const Preferences& preferences)
      : preferences_(&preferences), rig_(camera) {}

  // `aspect` is the window's width over its height. `input_builder` flies and turns the camera.
  Scene build_scene(const ClientSession& session, const InputBuilder& input_builder, double now,
                    double aspect);
  // For the scene that was last built, while playing.
  HudFrame hud_frame(const ClientSession& session) const;

  const Preferences& preferences() const { return *preferences_; }
  CameraRig& rig() { return rig_; }
  const CameraRig& rig() const { return rig_; }
  // The server needs to know where such a camera is.
  bool camera_is_free(const ClientSession& session) const;
  const View& view() const { return view_; }

 private:
  View aim_camera(const ClientSession& session, const InputBuilder& input_builder, double elapsed);

  const Preferences* preferences_;
  VehicleVisuals visuals_;
  CameraRig rig_;
  View view_{.eye = looking_at({}, {1, -1, 0.65})};  // at the sky, until there is a level
  std::optional<double> last_time_;
};

}  // namespace switchback::desktop
