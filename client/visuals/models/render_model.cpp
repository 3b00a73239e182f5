#include "client/visuals/models/render_model.h"

#include <span>

namespace switchback {
namespace {

Quat turn_of(const WheelTelemetry& wheel) {
  return from_roll_pitch_yaw(0, wheel.rotation, -wheel.steer_angle);
}

void add_wheels(const RenderModel& model, const Telemetry& telemetry,
                std::vector<MeshInstance>& instances) {
  std::uint8_t index = 0;
  for (const WheelTelemetry& wheel : telemetry.wheels) {
    instances.push_back(
        {.mesh = model.wheel,
         .pose = {wheel.hub, turn_of(wheel)},
         .scale = {wheel.radius, std::max(wheel.width, model.min_wheel_width), wheel.radius},
         .part = VehiclePart::kWheel,
         .wheel = index++});
  }
  for (const Strut& strut : model.struts) {
    if (strut.wheel >= telemetry.wheels.size()) continue;
    const Vec3 foot = telemetry.wheels[strut.wheel].hub + kLeft * strut.aside;
    instances.push_back(stretched(strut.mesh, strut.from, foot, {strut.width, strut.width}, {}));
  }
}

}  // namespace

void RenderModel::add_instances(const Pose& pose, const Telemetry& telemetry,
                                const JointAngles& joints, Color paint,
                                std::vector<MeshInstance>& instances) const {
  // Each piece is laid out in the body's frame, and then all are moved and painted.
  const std::size_t first = instances.size();
  instances.push_back(
      {.mesh = body, .brake_lights = telemetry.braking, .part = VehiclePart::kBody});
  if (wheel) add_wheels(*this, telemetry, instances);
  for (const BakedWheel& own : baked_wheels) {
    const WheelTelemetry& followed = telemetry.wheels[own.follows];
    instances.push_back({.mesh = own.mesh,
                         .pose = {followed.hub + own.offset, turn_of(followed)},
                         .part = VehiclePart::kWheel,
                         .wheel = static_cast<std::uint8_t>(own.follows)});
  }
  if (tracks) tracks->add_instances(telemetry, instances);
  if (gun) {
    const Quat yaw = from_roll_pitch_yaw(0, 0, -joints.turret_yaw);
    const Quat aim = from_roll_pitch_yaw(0, -joints.turret_pitch, -joints.turret_yaw);
    instances.push_back(
        {.mesh = gun->housing, .pose = {gun->base, yaw}, .part = VehiclePart::kTurret});
    instances.push_back({.mesh = gun->barrel,
                         .pose = {gun->base + rotate(yaw, gun->trunnion), aim},
                         .part = VehiclePart::kBarrel});
  }
  if (rider && joints.ridden) instances.push_back({rider});
  if (lamps) instances.push_back({.mesh = lamps, .brake_lights = telemetry.braking});
  if (glow && joints.glows) instances.push_back({glow});
  if (tow_bar) instances.push_back({tow_bar});
  for (const HingedPart& part : hinged) {
    instances.push_back(
        {part.mesh, {part.pivot, from_rotation_vector(part.axis * (joints.*part.joint))}});
  }
  const Frame frame = pose.frame();
  for (MeshInstance& piece : std::span(instances).subspan(first)) {
    piece.pose = {frame.to_world(piece.pose.position), pose.orientation * piece.pose.orientation};
    piece.tint = paint;
  }
}

}  // namespace switchback
