#include "common/ai/driving/arm_work.h"

#include <algorithm>
#include <cmath>

#include "common/core/assert.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kPressRate = 3;  // of a button, each second
constexpr double kArmGain = 3;    // of full speed, for each meter that the target is off

}  // namespace

bool select_arm(const World& world, const VehicleState& own, std::size_t index, Input& input) {
  SB_ASSERT(index < own.arms.size());
  if (own.arms[index].selected && std::ranges::count_if(own.arms, &ArmState::selected) == 1)
    return true;
  const double time = static_cast<double>(world.tick()) * world.tick_seconds();
  input.next_arm = std::fmod(time * kPressRate, 1) > 0.5;
  return false;
}

Input moving_arm(const ArmState& arm, const Vec3& goal, double clearance, Input input) {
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

}  // namespace switchback
