#include "common/ai/driving/claw_control.h"

#include <algorithm>
#include <cmath>

#include "common/ai/driving/arm_work.h"
#include "common/vehicle/gear/shapes.h"
#include "common/vehicle/parts/body.h"

namespace switchback {
namespace {

constexpr double kSawingRate = 2;  // changes of lock each second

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

Input with_claw_on_nearest(const Situation& now, Input input) {
  const VehicleParams& params = now.world.params(now.own.model);
  const ArmStates& arms = now.own.arms;
  std::size_t index = 0;
  while (index < std::min(arms.size(), params.arms.size()) &&
         (params.arms[index].harpoon || arms[index].hold)) {
    ++index;
  }
  if (index >= std::min(arms.size(), params.arms.size())) return input;
  if (!select_arm(now.world, now.own, index, input)) return input;
  const ArmParams& arm = params.arms[index];
  const auto roof = nearest_roof(now, to_body_frame(params.body, arm.pivot_m), arm.reach_m);
  const Vec3 goal = roof ? *roof - working_point(arm) : to_body_frame(params.body, arm.rest_m);
  input = moving_arm(arms[index], goal, -arm.reach_m, input);
  return roof ? gripping(now.own, arm, arms[index], goal, input) : input;
}

Input with_escape_steering(const Situation& now, Input input) {
  if (now.own.condition && now.own.condition->grapplers > 0) {
    input.steer = is_second_half(now, kSawingRate / 2) ? 1 : -1;
  }
  return input;
}

}  // namespace switchback
