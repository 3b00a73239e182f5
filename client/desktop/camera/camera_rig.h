// The cameras that a user chooses from: chase, hood, orbit, free and trackside. All stay out of the
// ground.
#pragma once

#include <cstdint>
#include <optional>

#include "client/desktop/camera/free_camera.h"
#include "client/desktop/camera/trackside_camera.h"
#include "client/visuals/vehicle_visuals.h"

namespace switchback::desktop {

enum class CameraKind : std::uint8_t { kChase, kHood, kOrbit, kTrackside };

// A rig serves one world. A view's `aspect` is left for the caller to set.
class CameraRig {
 public:
  explicit CameraRig(CameraKind kind) : kind_(kind) {}

  CameraKind kind() const { return kind_; }
  // The user has chosen the free camera, so call `fly`.
  bool flies() const { return flies_; }
  // Chase, hood, orbit, then the free and the trackside camera if allowed, and chase again.
  void next(bool may_fly, bool has_trackside = false);
  void set_settings(const CameraSettings& settings) { settings_ = settings; }

  // In radians, so that the view turns to the right and up. The chase and hood cameras turn back.
  void turn(Vec2 by);
  // The same by keys or a stick, each from -1 to 1, that were held for `elapsed` seconds.
  void turn_by_axes(Vec2 held, double elapsed);
  // Keeps a turned view from starting back just yet.
  void hold() { since_turn_ = 0; }
  // By notches of a mouse's wheel. Positive is closer.
  void zoom(double notches);

  // Each frame is one of these four, `elapsed` seconds after the last. With no vehicle, the view
  // stays as it was, or overlooks the level's first spawn.
  View follow(const World& world, const PosedVehicle* vehicle, double elapsed);
  // Along the barrel of a vehicle with a turret, unless the user chose to orbit.
  View follow_gun(const World& world, const PosedVehicle& vehicle, double elapsed);
  // For a driver who also aims: the chase camera swings with the turret, and the hood camera looks
  // along the barrel.
  View follow_turret(const World& world, const PosedVehicle& vehicle, double elapsed);
  // From the last view. If there was none, from `start`.
  View fly(const World& world, const Input& input, double elapsed,
           const std::optional<Vec3>& start = std::nullopt);

  // Of the level that was last seen.
  double floor_under(const Vec3& point) const;

 private:
  void use_world(const World& world);
  View chase(const World& world, const PosedVehicle& vehicle, CameraOffset offset, double elapsed);
  View hood(const BodyState& body, const Vec3& mount) const;
  View orbit(const BodyState& body, const VehicleSpec& spec, const FloorHeight& floor);
  View keep_inside_walls(View view, const BodyState& body, const VehicleSpec& spec, double elapsed);
  View avoid_walls(View view, const Vec3& pivot, double elapsed);

  CameraKind kind_;
  bool flies_ = false;
  CameraSettings settings_;
  std::optional<CameraCollision> collision_;
  std::optional<View> view_;
  ChaseCamera chase_;
  std::optional<FreeCamera> free_;
  std::optional<TracksideCamera> trackside_;
  std::optional<Vec2> orbit_;  // the heading of its view, and its height as an angle
  CameraOffset offset_;
  double since_turn_ = 0;  // s
  double pulled_in_ = 0;   // m that a wall has brought the camera closer
  double held_in_ = 0;  // the share of its distance that it has given up to stay inside a low wall
};

// Of a vehicle with a turret.
Pose barrel_in_world(const VehicleParams& params, const PosedVehicle& vehicle);

}  // namespace switchback::desktop
