// A claw: what it closes on, and what it does with that.
#include <algorithm>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/gear/arms/active_arm.h"
#include "common/sim/collision/hull.h"

namespace switchback {
namespace {

constexpr double kTurningRate = kPi;  // rad/s

// The best hold on one load, by the place on it that is nearest to the palm.
ArmHold hold_on(const SimBody& load, const Vec3& palm) {
  const std::vector<GripSpline>& grips = load.model->gear->grips;
  ArmHold hold{.load = load.state->id};
  if (grips.empty()) hold.at = narrow(nearest_surface(load.model->hulls, palm).point);
  for (std::size_t i = 0; i < grips.size(); ++i) {
    const GripSpline::Sample place = grips[i].nearest(palm, 0, grips[i].length());
    if (i > 0 && distance(place.point, palm) >= distance(widen(hold.at), palm)) continue;
    hold.at = narrow(place.point);
    hold.grip = static_cast<std::uint8_t>(i);
    hold.along = static_cast<float>(place.along);
  }
  return hold;
}

}  // namespace

void try_grip(ActiveArm& arm, std::span<SimBody* const> near) {
  if (!arm.state->closing) return;
  double reach = arm.params->claw.grip_reach_m;
  SimBody* nearest = nullptr;
  ArmHold best;
  for (SimBody* load : near) {
    const Vec3 palm = load->frame.to_local(arm.tool_center_point());
    const ArmHold hold = hold_on(*load, palm);
    if (distance(widen(hold.at), palm) > reach) continue;
    reach = distance(widen(hold.at), palm);
    nearest = load;
    best = hold;
  }
  if (nearest == nullptr) return;
  best.turn = narrow(inverse(nearest->motion().orientation) * arm.tool->motion().orientation);
  begin_hold(arm, *nearest, best);
}

void update_claw(ActiveArm& arm, const StepData& step) {
  SB_ASSERT(!arm.params->harpoon && arm.is_seated());
  ArmHold& hold = *arm.state->hold;
  if (hold.turn_left > 0) {
    const double angle = std::min<double>(hold.turn_left, kTurningRate * step.dt);
    hold.turn = narrow(widen(hold.turn) * from_rotation_vector(kUp * angle));
    hold.turn_left = static_cast<float>(hold.turn_left - angle);
  }

  SimBody& load = *arm.load;
  if (load.spec().top_speed == 0) return;
  // Its driver breaks free by working the wheel and the throttle back and forth.
  VehicleCondition& condition = load.state->edit_condition();
  if (condition.struggle >= 1) return release_hold(arm);
  const Input& now = load.state->controls;
  const double effort = std::abs(now.steer - load.last_controls.steer) +
                        std::abs(now.throttle - load.last_controls.throttle);
  if (!condition.wreck && condition.stunned == 0) {
    // Each claw that holds it adds its share, so that two take twice the effort.
    const double needed =
        arm.params->claw.struggle * square(std::max<int>(load.gripping_attachments, 1));
    condition.struggle = static_cast<float>(saturate(condition.struggle + effort / needed));
  }
  if (!load.params().damage) return;
  step.world->hits.push_back({.type = HitType::kDirect,
                              .victim = load.state->id,
                              .by = arm.owner->state->id,
                              .amount = arm.params->claw.squeeze_n * step.dt,
                              .on_victim = {widen(hold.at), rotate(widen(hold.turn), kUp)},
                              .by_tool = true});
}

}  // namespace switchback
