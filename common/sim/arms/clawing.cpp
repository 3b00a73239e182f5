// A claw: what it closes on, and what it does with that.
#include <algorithm>

#include "common/core/scalar.h"
#include "common/sim/arms/limb.h"
#include "common/sim/hull_queries.h"

namespace switchback {
namespace {

constexpr double kTurningRate = kPi;  // rad/s

// The best hold on one load, by the place on it that is nearest to the palm.
Hold hold_on(const Actor& load, const Vec3& palm) {
  const std::vector<GripLine>& grips = load.model->grips;
  Hold hold{.load = load.state->id};
  if (grips.empty()) hold.at = narrow(nearest_surface(load.model->hulls, palm).point);
  for (std::size_t i = 0; i < grips.size(); ++i) {
    const GripLine::Place place = grips[i].nearest(palm, 0, grips[i].length());
    if (i > 0 && distance(place.point, palm) >= distance(widen(hold.at), palm)) continue;
    hold.at = narrow(place.point);
    hold.grip = static_cast<std::uint8_t>(i);
    hold.along = static_cast<float>(place.along);
  }
  return hold;
}

}  // namespace

void try_grip(Limb& limb, std::span<Actor* const> near) {
  if (!limb.state->closing) return;
  double reach = limb.params->claw.grip_reach_m;
  Actor* nearest = nullptr;
  Hold best;
  for (Actor* load : near) {
    const Vec3 palm = load->frame.to_local(limb.working_point());
    const Hold hold = hold_on(*load, palm);
    if (distance(widen(hold.at), palm) > reach) continue;
    reach = distance(widen(hold.at), palm);
    nearest = load;
    best = hold;
  }
  if (nearest == nullptr) return;
  best.turn =
      narrow(inverse(nearest->state->body.orientation) * limb.tool->state->body.orientation);
  begin_hold(limb, *nearest, best);
}

void work_claw(Limb& limb, double dt, const ArmNews& news) {
  Hold& hold = *limb.state->hold;
  if (hold.turn_left > 0) {
    const double angle = std::min<double>(hold.turn_left, kTurningRate * dt);
    hold.turn = narrow(widen(hold.turn) * from_rotation_vector(kUp * angle));
    hold.turn_left = static_cast<float>(hold.turn_left - angle);
  }

  Actor& load = *limb.load;
  if (load.model->vehicle.outline().top_speed == 0) return;
  // Its driver breaks free by working the wheel and the throttle back and forth.
  Condition& condition = load.state->edit_condition();
  if (condition.struggle >= 1) return let_go(limb);
  const Input& now = load.state->controls;
  const double effort = std::abs(now.steer - load.last_controls.steer) +
                        std::abs(now.throttle - load.last_controls.throttle);
  if (!condition.wreck && condition.stunned == 0) {
    // Each claw that holds it adds its share, so that two take twice the effort.
    const double needed = limb.params->claw.struggle * square(std::max<int>(load.grapplers, 1));
    condition.struggle = static_cast<float>(saturate(condition.struggle + effort / needed));
  }
  if (!load.model->vehicle.params().damage) return;
  news.blows.push_back({.type = BlowType::kWound,
                        .victim = load.state->id,
                        .by = limb.owner->state->id,
                        .amount = limb.params->claw.squeeze_n * dt,
                        .on_victim = {widen(hold.at), rotate(widen(hold.turn), kUp)},
                        .by_tool = true});
}

}  // namespace switchback
