#include "common/gear/arms/tool_geometry.h"

#include "common/vehicle/parts/body.h"

namespace switchback {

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
  arm.place = narrow(clamp_length(frame.to_local(tool.position), kMaxToolDistance - 1));
  arm.orientation = narrow(normalized(inverse(vehicle.orientation) * tool.orientation));
  arm.velocity = motion(tool.velocity - vehicle.velocity_at(tool.position));
  arm.spin = motion(tool.angular_velocity - vehicle.angular_velocity);
}

void interpolate_tool(const ArmState& from, const ArmState& to, double share, ArmState& into) {
  into.orientation = narrow(slerp(widen(from.orientation), widen(to.orientation), share));
  into.place = narrow(mix(widen(from.place), widen(to.place), share));
}

ArmStates arms_at_rest(const VehicleParams& params) {
  ArmStates arms;
  for (const ArmParams& arm : params.arms) {
    const FloatVec3 rest = narrow(to_body_frame(params.body, arm.rest_m));
    arms.push_back({.place = rest, .target = rest, .selected = arms.empty()});
  }
  return arms;
}

}  // namespace switchback
