#include "client/desktop/camera/camera_rig.h"

#include "common/core/assert.h"
#include "common/gear/guns/turret_geometry.h"
#include "common/vehicle/parts/body.h"
#include "common/vehicle/vehicle_look.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop {
namespace {

constexpr Vec2 kSweepRate{2.2, 1.2};  // rad/s
constexpr double kZoomPerNotch = 0.88;
constexpr double kMinZoom = 0.55;
constexpr double kMaxZoom = 12;
constexpr double kRecenterDelay = 0.6;  // s after which a turned view starts back
constexpr double kReturnLag = 0.3;      // s, of that and of backing away from a wall
constexpr Vec2 kFirstOrbit{radians(140), radians(12)};  // at the nose's right corner
constexpr double kMinOrbitPitch = radians(-30);
constexpr double kMaxOrbitPitch = radians(85);
constexpr double kTiltByElevation = 0.5;  // which keeps both the sight and the turret in view
// Walls are sought this high over the ground, above curbs, but not far under the center of mass.
constexpr double kWallProbeHeight = 0.75;  // m
constexpr double kMaxWallProbeDrop = 1.2;  // m
constexpr double kHeldHeight = 0.9;        // m over the roof, toward which a wall moves the camera
constexpr double kLowestVehicle = 0.9;     // of the way from the picture's middle to its bottom

View overlooking_spawn(const Level& level) {
  const Vec2 at = level.spawns.empty() ? Vec2{} : level.spawns.front().at.xy();
  const Vec2 from = at - Vec2{40, 30};
  const double ground = level.terrain.height_at(at);
  return {.eye = looking_at({from.x, from.y, std::max(ground, level.terrain.height_at(from)) + 15},
                            {at.x, at.y, ground})};
}

// Cameras look over a turret, which is no part of the chassis.
VehicleSpec spec_with_turret(const World& world, ModelId model) {
  VehicleSpec spec = world.spec(model);
  if (const VehicleParams& params = world.params(model); params.turret) {
    spec.chassis.max.z = std::max(spec.chassis.max.z, 1.5 * barrel_pose(params, 0, 0).position.z);
  }
  return spec;
}

// In the body's frame.
Vec3 hood_mount(const VehicleParams& params, const VehicleSpec& spec) {
  if (params.look && params.look->hood_camera)
    return to_body_frame(params.body, *params.look->hood_camera);
  const Box& box = spec.chassis;
  // An aircraft's is clear of the rotor, a boat's of the rail, and a truck's of the flat roof.
  if (spec.domain == MovementDomain::kAir) return {box.max.x + 0.2, 0, box.center().z};
  if (box.max.z - box.min.z > 2) return {box.max.x - 0.7, 0, box.max.z + 0.4};
  const double over = spec.domain == MovementDomain::kWater ? 1 : 0.15;
  return {mix(box.min.x, box.max.x, 0.62), 0, box.max.z + over};
}

// A solid that the vehicle is under, such as a bridge, is no floor.
FloorHeight floor_below(const CameraCollision& collision, double height) {
  return [&collision, height](Vec2 at) { return collision.floor_under({at.x, at.y, height}); };
}

}  // namespace

Pose barrel_in_world(const VehicleParams& params, const PosedVehicle& vehicle) {
  SB_ASSERT(params.turret);
  const Pose barrel = barrel_pose(params, vehicle.joints.turret_yaw, vehicle.joints.turret_pitch);
  return {vehicle.pose().frame().to_world(barrel.position),
          vehicle.state.body.orientation * barrel.orientation};
}

void CameraRig::next(bool may_fly, bool has_trackside) {
  if (kind_ == CameraKind::kOrbit) {
    flies_ = may_fly && !flies_;
    if (!flies_) kind_ = has_trackside ? CameraKind::kTrackside : CameraKind::kChase;
  } else if (kind_ == CameraKind::kTrackside) {
    kind_ = CameraKind::kChase;
  } else {
    kind_ = kind_ == CameraKind::kChase ? CameraKind::kHood : CameraKind::kOrbit;
  }
  chase_ = {};
  orbit_.reset();
  offset_ = {};
  trackside_.reset();
  pulled_in_ = held_in_ = 0;
}

void CameraRig::turn(Vec2 by) {
  if (by == Vec2{}) return;
  since_turn_ = 0;
  if (free_) {
    free_->turn(by);
  } else if (orbit_) {
    orbit_ = {orbit_->x - by.x, std::clamp(orbit_->y - by.y, kMinOrbitPitch, kMaxOrbitPitch)};
  } else {
    offset_.swing = wrap_angle(offset_.swing + by.x);
  }
}

void CameraRig::turn_by_axes(Vec2 held, double elapsed) {
  turn(Vec2{held.x * kSweepRate.x, held.y * kSweepRate.y} * elapsed);
}

void CameraRig::zoom(double notches) {
  offset_.zoom = std::clamp(offset_.zoom * std::pow(kZoomPerNotch, notches), kMinZoom, kMaxZoom);
}

View CameraRig::follow(const World& world, const PosedVehicle* vehicle, double elapsed) {
  use_world(world);
  free_.reset();
  if (vehicle == nullptr) return view_.value_or(overlooking_spawn(world.level()));
  if (since_turn_ > kRecenterDelay) offset_.swing *= std::exp(-elapsed / kReturnLag);
  since_turn_ += elapsed;

  if (kind_ == CameraKind::kChase) return chase(world, *vehicle, offset_, elapsed);
  if (kind_ == CameraKind::kTrackside) {
    if (!trackside_) trackside_.emplace(world.level());
    return view_.emplace(trackside_->follow(world, vehicle->state, elapsed));
  }
  const BodyState& body = vehicle->state.body;
  const VehicleSpec spec = spec_with_turret(world, vehicle->state.model);
  if (kind_ == CameraKind::kHood)
    return view_.emplace(hood(body, hood_mount(world.params(vehicle->state.model), spec)));
  const Vec3 roof = body.position + kUp * spec.chassis.max.z;
  const View view = orbit(body, spec, floor_below(*collision_, roof.z));
  return view_.emplace(avoid_walls(view, roof, elapsed));
}

View CameraRig::follow_turret(const World& world, const PosedVehicle& vehicle, double elapsed) {
  if (kind_ != CameraKind::kChase) return follow_gun(world, vehicle, elapsed);
  use_world(world);
  free_.reset();
  const CameraOffset offset{.swing = vehicle.joints.turret_yaw,
                            .zoom = offset_.zoom,
                            .tilt = kTiltByElevation * std::max(vehicle.joints.turret_pitch, 0.0)};
  return chase(world, vehicle, offset, elapsed);
}

View CameraRig::follow_gun(const World& world, const PosedVehicle& vehicle, double elapsed) {
  const VehicleParams& params = world.params(vehicle.state.model);
  if (kind_ == CameraKind::kOrbit || !params.turret) return follow(world, &vehicle, elapsed);
  use_world(world);
  free_.reset();
  const Pose barrel = barrel_in_world(params, vehicle);
  View view = gunner_view(barrel, params.turret->barrel_length_m,
                          floor_below(*collision_, barrel.position.z));
  view.field_of_view += settings_.widening();
  // Its aim stays along the barrel.
  view.eye.origin = keep_inside_walls(view, vehicle.state.body,
                                      spec_with_turret(world, vehicle.state.model), elapsed)
                        .eye.origin;
  return view_.emplace(avoid_walls(view, barrel.position, elapsed));
}

View CameraRig::fly(const World& world, const Input& input, double elapsed,
                    const std::optional<Vec3>& start) {
  use_world(world);
  if (!free_) {
    free_.emplace(view_.value_or(start ? View{.eye = {*start}} : overlooking_spawn(world.level())));
  }
  return view_.emplace(free_->fly(input, *collision_, elapsed));
}

double CameraRig::floor_under(const Vec3& point) const {
  return collision_ ? collision_->floor_under(point) : point.z;
}

void CameraRig::use_world(const World& world) {
  if (!collision_ || &collision_->level() != &world.level()) collision_.emplace(world.level());
  collision_->set_time(static_cast<double>(world.tick()) * world.tick_seconds());
}

View CameraRig::chase(const World& world, const PosedVehicle& vehicle, CameraOffset offset,
                      double elapsed) {
  const BodyState& body = vehicle.state.body;
  const VehicleSpec spec = spec_with_turret(world, vehicle.state.model);
  const Vec3 roof = body.position + kUp * spec.chassis.max.z;
  const View view =
      chase_.follow(body, spec, floor_below(*collision_, roof.z), elapsed, offset, settings_);
  return view_.emplace(avoid_walls(keep_inside_walls(view, body, spec, elapsed), roof, elapsed));
}

View CameraRig::hood(const BodyState& body, const Vec3& mount) const {
  const Quat facing = body.orientation * from_roll_pitch_yaw(0, radians(4), -offset_.swing);
  // From the center of mass, which is never in the ground, even when the roof is.
  const Vec3 eye = collision_->slide(body.position, rotate(body.orientation, mount));
  return {.eye = {eye, basis_of(facing)},
          .field_of_view = radians(62) + settings_.widening(),
          .fade_distance = 0};
}

View CameraRig::orbit(const BodyState& body, const VehicleSpec& spec, const FloorHeight& floor) {
  if (!orbit_) orbit_ = kFirstOrbit + Vec2{heading(body.orientation), 0};
  const Vec3 target = mix(body.position, look_target(body, spec), 0.3);
  const Vec3 ahead = rotate(from_roll_pitch_yaw(0, orbit_->y, orbit_->x), kForward);
  const Vec3 eye = target - ahead * (follow_distance(spec) * offset_.zoom);
  return {.eye = looking_at(eye + kUp * lift_needed(eye, target, floor), target),
          .field_of_view = radians(50)};
}

// From beyond a low wall the roof is still in sight, but the wall hides the rest. So the camera
// stops over its near side, and looks down as far as it must to keep the vehicle in the picture.
View CameraRig::keep_inside_walls(View view, const BodyState& body, const VehicleSpec& spec,
                                  double elapsed) {
  const Vec3 wanted = view.eye.origin;
  const Vec3 from =
      body.position + kUp * (kWallProbeHeight - std::min(spec.rest_height, kMaxWallProbeDrop));
  const Vec3 to{wanted.x, wanted.y, from.z};
  const double range = distance(from, to);
  if (range < View::kNear) return view;
  held_in_ = std::max(held_in_ * std::exp(-elapsed / kReturnLag),
                      1 - collision_->distance_to_wall(from, to) / range);
  if (held_in_ < 1e-6) return view;
  const Vec3 roof = body.position + kUp * spec.chassis.max.z;
  view.eye.origin =
      mix(wanted, {roof.x, roof.y, std::min(wanted.z, roof.z + kHeldHeight)}, held_in_);
  const Vec3 seen = view.eye.to_local(body.position);
  const double drop = std::atan2(-seen.z, seen.x) - kLowestVehicle * view.field_of_view / 2;
  view.eye = tilted(view.eye, -std::max(drop, 0.0));
  return view;
}

// The camera comes closer at once, and backs away gently.
View CameraRig::avoid_walls(View view, const Vec3& pivot, double elapsed) {
  const Vec3 wanted = view.eye.origin;
  const double range = distance(pivot, wanted);
  pulled_in_ =
      std::clamp(pulled_in_ * std::exp(-elapsed / kReturnLag),
                 std::min(range, range - collision_->clear_distance(pivot, wanted)), range);
  view.eye.origin = collision_->slide(wanted + normalized(pivot - wanted) * pulled_in_, {});
  return view;
}

}  // namespace switchback::desktop
