// A harpoon: the stab that seats it, and its way in and out.
#include <algorithm>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/gear/arms/active_arm.h"
#include "common/sim/collision/hull.h"

namespace switchback {
namespace {

constexpr double kInitialDepth = 0.03;  // m to which the stab itself drives the tip
constexpr double kMinFacing = 0.5;      // cosine of the shaft's angle to the surface's normal
constexpr double kSlideDrag = 10'000;   // N·s/m, on the force that the resistance leaves
constexpr double kMaxSlideSpeed = 1.5;  // m/s

// A target that a claw holds cannot give way.
double ease_of(const ActiveArm& arm, const SimBody& target) {
  return target.gripping_attachments > 0 ? arm.params->harpoon->held_ease : 1;
}

bool is_soft(const SimBody& target, const Vec3& point) {
  const VehicleParams& params = target.params();
  return std::ranges::any_of(params.soft_parts, [&](const MarkedBox& part) {
    return part.contains(to_body_frame(params.body, part.center_m), point, 1e-3);
  });
}

void report_tool_hit(const ActiveArm& arm, double amount, const StepData& step) {
  const ArmHold& hold = *arm.state->hold;
  const Vec3 inward = rotate(widen(hold.turn), kForward);
  step.world->hits.push_back({.type = HitType::kDirect,
                              .victim = hold.load,
                              .by = arm.owner->state->id,
                              .amount = amount,
                              .on_victim = {widen(hold.at) - inward * hold.along, -inward},
                              .by_tool = true});
}

// The shortest turn from one unit vector to another.
Quat turn_between(const Vec3& from, const Vec3& to) {
  const Vec3 axis = cross(from, to);
  return from_rotation_vector(normalized(axis) * trig::atan2(length(axis), dot(from, to)));
}

}  // namespace

void try_stab(ActiveArm& arm, std::span<SimBody* const> near, const StepData& step) {
  const HarpoonParams& harpoon = *arm.params->harpoon;
  const SimBody& tool = *arm.tool;
  const Vec3 tip = arm.tool_center_point();
  const Vec3 velocity =
      tool.motion().velocity_at(tip) + tool.frame.axes.to_world(tool.joint_motion.velocity);
  for (SimBody* target : near) {
    if (target->params().soft_parts.empty()) continue;
    const SurfacePoint surface = nearest_surface(target->model->hulls, target->frame.to_local(tip));
    const Vec3 inward = -target->frame.axes.to_world(surface.normal);
    const double speed = dot(velocity - target->motion().velocity_at(tip), inward);
    const double ease = ease_of(arm, *target);
    if (speed < harpoon.least_speed_mps / ease ||
        surface.gap > harpoon.tip_radius_m * ease + speed * step.dt ||
        dot(tool.frame.axes.forward, inward) < kMinFacing || !is_soft(*target, surface.point)) {
      continue;
    }
    const Quat lined_up = turn_between(tool.frame.axes.forward, inward) * tool.motion().orientation;
    begin_hold(arm, *target,
               {.load = target->state->id,
                .at = narrow(surface.point - surface.normal * kInitialDepth),
                .turn = narrow(inverse(target->motion().orientation) * lined_up),
                .along = static_cast<float>(kInitialDepth)});
    if (target->spec().top_speed > 0) {
      target->state->edit_condition().stunned = static_cast<float>(harpoon.stun_s);
    }
    report_tool_hit(arm, harpoon.stab_ns, step);
    step.world->events.push_back({step.tick, EventType::kStab, arm.owner->state->id,
                                  target->state->id, target->frame.to_world(surface.point)});
    return;
  }
}

void update_harpoon(ActiveArm& arm, const StepData& step) {
  SB_ASSERT(arm.params->harpoon && arm.is_seated());
  const HarpoonParams& harpoon = *arm.params->harpoon;
  ArmHold& hold = *arm.state->hold;
  if (hold.winching) return;  // its barbs are spread
  const Vec3 inward = rotate(widen(hold.turn), kForward);
  const double force = dot(arm.force, arm.load->frame.axes.to_world(inward));
  const double resistance =
      value_at(force > 0 ? harpoon.push_n : harpoon.pull_n, hold.along) / ease_of(arm, *arm.load);
  const double speed = std::clamp((std::abs(force) - resistance) / kSlideDrag, 0.0, kMaxSlideSpeed);
  const double depth = std::clamp(hold.along + sign(force) * speed * step.dt, 0.0, harpoon.depth_m);
  hold.at = narrow(widen(hold.at) + inward * (depth - hold.along));
  hold.along = static_cast<float>(depth);
  if (depth < harpoon.depth_m || hold.driven_home) return;
  hold.driven_home = true;
  report_tool_hit(arm, harpoon.full_ns, step);
}

}  // namespace switchback
