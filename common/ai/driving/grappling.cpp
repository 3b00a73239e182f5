#include "common/ai/driving/grappling.h"

#include <algorithm>
#include <cmath>

#include "common/vehicle/gear/shapes.h"
#include "common/vehicle/parts/body.h"

namespace switchback {
namespace {

constexpr double kSawingRate = 2;  // changes of lock each second
constexpr double kPressRate = 3;   // of a button, each second
constexpr double kArmGain = 3;     // of full speed, for each meter that the target is off

bool is_second_half(const Situation& now, double rate) {
  return std::fmod(now.time() * rate, 1) > 0.5;
}

// In the own vehicle's frame: the middle of the nearest roof that an arm reaches.
std::optional<Vec3> nearest_roof(const Situation& now, const Vec3& pivot, double reach) {
  std::optional<Vec3> nearest;
  for (const SeenVehicle& other : now.vehicles) {
    const VehicleState& state = *other.state;
    const Outline& outline = now.world.outline(state.model);
    if (state.id == now.own.id || outline.top_speed == 0 || state.is_wrecked()) continue;
    const Vec3 roof =
        now.own.body.frame().to_local(state.body.position + kUp * outline.chassis.max.z);
    if (distance(roof, pivot) > reach) continue;
    reach = distance(roof, pivot);
    nearest = roof;
  }
  return nearest;
}

}  // namespace

Input reaching_for_nearest(const Situation& now, Input input) {
  const VehicleParams& params = now.world.params(now.own.model);
  const ArmStates& arms = now.own.arms;
  std::size_t index = 0;
  while (index < std::min(arms.size(), params.arms.size()) &&
         (params.arms[index].harpoon || arms[index].hold)) {
    ++index;
  }
  if (index >= std::min(arms.size(), params.arms.size())) return input;
  if (!arms[index].selected || std::ranges::count_if(arms, &ArmState::selected) > 1) {
    input.next_arm = is_second_half(now, kPressRate);
    return input;
  }
  const ArmParams& arm = params.arms[index];
  const auto roof = nearest_roof(now, to_body_frame(params.body, arm.pivot_m), arm.reach_m);
  const Vec3 goal = roof ? *roof - working_point(arm) : to_body_frame(params.body, arm.rest_m);
  // It stays high until it is nearly over the place, to clear its own vehicle.
  Vec3 way = goal - widen(arms[index].target);
  if (length(way.xy()) > 1) way.z = std::max(way.z, 0.0);
  input.arm_forward = static_cast<float>(kArmGain * way.x);
  input.arm_right = static_cast<float>(-kArmGain * way.y);
  input.arm_up = static_cast<float>(kArmGain * way.z);
  input.grip = roof && !arms[index].closing && !now.own.controls.grip &&
               distance(goal, widen(arms[index].place)) < arm.claw.grip_reach_m;
  return input;
}

Input struggling(const Situation& now, Input input) {
  if (now.own.condition && now.own.condition->grapplers > 0) {
    input.steer = is_second_half(now, kSawingRate / 2) ? 1 : -1;
  }
  return input;
}

}  // namespace switchback
