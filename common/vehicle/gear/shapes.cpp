#include "common/vehicle/gear/shapes.h"

#include <algorithm>

#include "common/vehicle/parts/body.h"

namespace switchback {

double turret_size(const VehicleParams& params) {
  return std::min(0.36 * params.turret->barrel_length_m, 0.38 * params.body.size_m.y);
}

Pose barrel_pose(const VehicleParams& params, double yaw, double pitch) {
  const Vec3 trunnion = Vec3{0.8, 0, 0.42} * turret_size(params);
  return {to_body_frame(params.body, params.turret->at_m) +
              rotate(from_roll_pitch_yaw(0, 0, -yaw), trunnion),
          from_roll_pitch_yaw(0, -pitch, -yaw)};
}

Box box_of(const BodyParams& body, const MarkedPart& part) {
  return Box::around(to_body_frame(body, part.center_m), part.size_m / 2);
}

Box tool_box(const ArmParams& arm) {
  return Box::around({}, arm.harpoon ? Vec3{0.6, 0.05, 0.05} : Vec3{0.25, 0.25, 0.2});
}

Vec3 working_point(const ArmParams& arm) {
  return arm.harpoon ? kForward * tool_box(arm).max.x : kUp * tool_box(arm).min.z;
}

BodyState tool_body(const BodyState& vehicle, const ArmState& arm) {
  const Frame frame = vehicle.frame();
  const Vec3 position = frame.to_world(widen(arm.place));
  return {position, normalized(vehicle.orientation * widen(arm.orientation)),
          vehicle.velocity_at(position) + frame.axes.to_world(widen(arm.velocity)),
          vehicle.angular_velocity + frame.axes.to_world(widen(arm.spin))};
}

void store_tool(const BodyState& vehicle, const BodyState& tool, ArmState& arm) {
  const Frame frame = vehicle.frame();
  const auto motion = [&](const Vec3& relative) {
    return narrow(frame.axes.to_local(clamp_length(relative, kMaxSpeed)));
  };
  arm.place = narrow(clamp_length(frame.to_local(tool.position), kFarthestTool - 1));
  arm.orientation = narrow(normalized(inverse(vehicle.orientation) * tool.orientation));
  arm.velocity = motion(tool.velocity - vehicle.velocity_at(tool.position));
  arm.spin = motion(tool.angular_velocity - vehicle.angular_velocity);
}

void ease_tool(const ArmState& from, const ArmState& to, double share, ArmState& into) {
  into.orientation = narrow(slerp(widen(from.orientation), widen(to.orientation), share));
  into.place = narrow(mix(widen(from.place), widen(to.place), share));
}

std::optional<std::size_t> first_claw(const VehicleParams& params) {
  for (std::size_t i = 0; i < params.arms.size(); ++i) {
    if (!params.arms[i].harpoon) return i;
  }
  return std::nullopt;
}

ArmStates arms_at_rest(const VehicleParams& params) {
  ArmStates arms;
  for (const ArmParams& arm : params.arms) {
    const ShortVec rest = narrow(to_body_frame(params.body, arm.rest_m));
    arms.push_back({.place = rest, .target = rest, .selected = arms.empty()});
  }
  return arms;
}

}  // namespace switchback
