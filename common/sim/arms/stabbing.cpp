// A harpoon: the stab that seats it, and its way in and out.
#include <algorithm>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/sim/arms/limb.h"
#include "common/sim/hull_queries.h"
#include "common/vehicle/gear/shapes.h"

namespace switchback {
namespace {

constexpr double kBite = 0.03;         // m to which the stab itself drives the tip
constexpr double kLeastFacing = 0.5;   // cosine of the shaft's angle to the surface's normal
constexpr double kSlideDrag = 10'000;  // N·s/m, on the force that the resistance leaves
constexpr double kFastestSlide = 1.5;  // m/s

// A target that a claw holds cannot give way.
double ease_of(const Limb& limb, const Actor& target) {
  return target.grapplers > 0 ? limb.params->harpoon->held_ease : 1;
}

bool is_soft(const Actor& target, const Vec3& point) {
  const VehicleParams& params = target.model->vehicle.params();
  return std::ranges::any_of(params.soft_parts, [&](const MarkedPart& part) {
    return box_of(params.body, part).grown(1e-3).contains({point, point});
  });
}

void wound(const Limb& limb, double amount, const ArmNews& news) {
  const Hold& hold = *limb.state->hold;
  const Vec3 inward = rotate(widen(hold.turn), kForward);
  news.blows.push_back({.type = BlowType::kWound,
                        .victim = hold.load,
                        .by = limb.owner->state->id,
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

void try_stab(Limb& limb, std::span<Actor* const> near, double dt, const ArmNews& news) {
  const HarpoonParams& harpoon = *limb.params->harpoon;
  const Actor& tool = *limb.tool;
  const Vec3 tip = limb.working_point();
  const Vec3 velocity =
      tool.state->body.velocity_at(tip) + tool.frame.axes.to_world(tool.pull.velocity);
  for (Actor* target : near) {
    if (target->model->vehicle.params().soft_parts.empty()) continue;
    const Surfacing surface = nearest_surface(target->model->hulls, target->frame.to_local(tip));
    const Vec3 inward = -target->frame.axes.to_world(surface.normal);
    const double speed = dot(velocity - target->state->body.velocity_at(tip), inward);
    const double ease = ease_of(limb, *target);
    if (speed < harpoon.least_speed_mps / ease ||
        surface.gap > harpoon.tip_radius_m * ease + speed * dt ||
        dot(tool.frame.axes.forward, inward) < kLeastFacing || !is_soft(*target, surface.point)) {
      continue;
    }
    const Quat lined_up =
        turn_between(tool.frame.axes.forward, inward) * tool.state->body.orientation;
    begin_hold(limb, *target,
               {.load = target->state->id,
                .at = narrow(surface.point - surface.normal * kBite),
                .turn = narrow(inverse(target->state->body.orientation) * lined_up),
                .along = static_cast<float>(kBite)});
    if (target->model->vehicle.outline().top_speed > 0) {
      target->state->edit_condition().stunned = static_cast<float>(harpoon.stun_s);
    }
    wound(limb, harpoon.stab_ns, news);
    news.events.push_back({news.tick, EventType::kStab, limb.owner->state->id, target->state->id,
                           target->frame.to_world(surface.point)});
    return;
  }
}

void work_harpoon(Limb& limb, double dt, const ArmNews& news) {
  const HarpoonParams& harpoon = *limb.params->harpoon;
  Hold& hold = *limb.state->hold;
  if (hold.winching) return;  // its barbs are spread
  const Vec3 inward = rotate(widen(hold.turn), kForward);
  const double force = dot(limb.force, limb.load->frame.axes.to_world(inward));
  const double resistance =
      value_at(force > 0 ? harpoon.push_n : harpoon.pull_n, hold.along) / ease_of(limb, *limb.load);
  const double speed = std::clamp((std::abs(force) - resistance) / kSlideDrag, 0.0, kFastestSlide);
  const double depth = std::clamp(hold.along + sign(force) * speed * dt, 0.0, harpoon.depth_m);
  hold.at = narrow(widen(hold.at) + inward * (depth - hold.along));
  hold.along = static_cast<float>(depth);
  if (depth < harpoon.depth_m || hold.driven_home) return;
  hold.driven_home = true;
  wound(limb, harpoon.full_ns, news);
}

}  // namespace switchback
