#include "client/desktop/models/render_model.h"

#include <span>

namespace switchback::desktop {
namespace {

Quat turn_of(const WheelTelemetry& wheel) {
  return from_roll_pitch_yaw(0, wheel.rotation, -wheel.steer_angle);
}

void add_wheels(const RenderModel& model, const Telemetry& telemetry,
                std::vector<MeshInstance>& instances) {
  for (const WheelTelemetry& wheel : telemetry.wheels) {
    instances.push_back(
        {.mesh = model.wheel,
         .pose = {wheel.hub, turn_of(wheel)},
         .scale = {wheel.radius, std::max(wheel.width, model.min_wheel_width), wheel.radius}});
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
  instances.push_back({.mesh = body, .brake_lights = telemetry.braking});
  if (wheel) add_wheels(*this, telemetry, instances);
  for (const BakedWheel& own : baked_wheels) {
    const WheelTelemetry& followed = telemetry.wheels[own.follows];
    instances.push_back({own.mesh, {followed.hub + own.offset, turn_of(followed)}});
  }
  if (tracks) tracks->add_instances(telemetry, instances);
  if (gun) {
    const Quat yaw = from_roll_pitch_yaw(0, 0, -joints.turret_yaw);
    const Quat aim = from_roll_pitch_yaw(0, -joints.turret_pitch, -joints.turret_yaw);
    instances.push_back({gun->housing, {gun->base, yaw}});
    instances.push_back({gun->barrel, {gun->base + rotate(yaw, gun->trunnion), aim}});
  }
  if (rider && joints.ridden) instances.push_back({rider});
  if (lamps) instances.push_back({.mesh = lamps, .brake_lights = telemetry.braking});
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

}  // namespace switchback::desktop
