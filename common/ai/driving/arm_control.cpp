#include "common/ai/driving/arm_control.h"

#include <algorithm>
#include <cmath>

#include "common/core/assert.h"
#include "common/gear/arms/tool_geometry.h"
#include "common/vehicle/parts/body.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kPressRate = 3;   // of a button, each second
constexpr double kArmGain = 3;     // of full speed, for each meter that the target is off
constexpr double kEscapeRate = 1;  // swings of the steering, there and back, each second

// In the own vehicle's frame: the middle of the nearest roof that an arm reaches.
std::optional<Vec3> nearest_roof(const Situation& now, const Vec3& pivot, double reach) {
  std::optional<Vec3> nearest;
  for (const ObservedVehicle& other : now.vehicles) {
    const VehicleState& state = *other.state;
    const VehicleSpec& spec = now.world.spec(state.model);
    if (state.id == now.own.id || spec.top_speed == 0 || state.is_wrecked()) continue;
    const Vec3 roof = now.own.body.frame().to_local(state.body.position + kUp * spec.chassis.max.z);
    if (distance(roof, pivot) > reach) continue;
    reach = distance(roof, pivot);
    nearest = roof;
  }
  return nearest;
}

}  // namespace

bool select_arm(const World& world, const VehicleState& own, std::size_t index, Input& input) {
  SB_ASSERT(index < own.arms.size());
  if (own.arms[index].selected && std::ranges::count_if(own.arms, &ArmState::selected) == 1)
    return true;
  const double time = static_cast<double>(world.tick()) * world.tick_seconds();
  input.next_arm = std::fmod(time * kPressRate, 1) > 0.5;
  return false;
}

Input with_arm_moving_to(const ArmState& arm, const Vec3& goal, double clearance, Input input) {
  const Vec3 target = widen(arm.target);
  Vec3 way = goal - target;
  if (length(way.xy()) > 1) {
    const bool is_low = target.z < clearance - 0.2;
    way = is_low ? kUp : Vec3{way.x, way.y, std::max({way.z, clearance - target.z, 0.0})};
  }
  input.arm_forward = static_cast<float>(kArmGain * way.x);
  input.arm_right = static_cast<float>(-kArmGain * way.y);
  input.arm_up = static_cast<float>(kArmGain * way.z);
  return input;
}

Input gripping(const VehicleState& own, const ArmParams& params, const ArmState& arm,
               const Vec3& goal, Input input) {
  input.grip = !arm.closing && !own.controls.grip &&
               distance(goal, widen(arm.place)) < params.claw.grip_reach_m;
  return input;
}

Input with_claw_on_nearest(const Situation& now, Input input) {
  const VehicleParams& params = now.world.params(now.own.model);
  const ArmStates& arms = now.own.arms;
  const std::size_t count = std::min(arms.size(), params.arms.size());
  std::size_t index = 0;
  while (index < count && (params.arms[index].harpoon || arms[index].hold)) ++index;
  if (index == count || !select_arm(now.world, now.own, index, input)) return input;
  const ArmParams& arm = params.arms[index];
  const auto roof = nearest_roof(now, to_body_frame(params.body, arm.pivot_m), arm.reach_m);
  const Vec3 goal = roof ? *roof - tool_center_point(arm) : to_body_frame(params.body, arm.rest_m);
  input = with_arm_moving_to(arms[index], goal, -arm.reach_m, input);
  return roof ? gripping(now.own, arm, arms[index], goal, input) : input;
}

Input with_escape_steering(const Situation& now, Input input) {
  if (now.own.condition && now.own.condition->grapplers > 0)
    input.steer = std::fmod(now.time() * kEscapeRate, 1) > 0.5 ? 1 : -1;
  return input;
}

}  // namespace switchback
