#include "server/modes/salvage/crew/claw_inputs.h"

#include "common/ai/driving/arm_control.h"
#include "common/core/scalar.h"
#include "common/gear/arms/tool_geometry.h"
#include "common/vehicle/parts/body.h"

namespace switchback {
namespace {

// Meters.
constexpr double kSwingRoom = 0.5;  // between a load and the vehicle
constexpr double kStowedWithin = 0.6;
constexpr double kDropHeight = 0.35;

// One claw, with places in its vehicle's frame.
struct Claw {
  Claw(const World& its_world, const VehicleState& vehicle)
      : world(its_world),
        own(vehicle),
        index(*first_claw(world.params(own.model))),
        body(world.params(own.model).body),
        params(world.params(own.model).arms[index]),
        state(own.arms[index]),
        load(state.hold ? world.find(state.hold->load) : nullptr) {}

  // How far the load, if any, can hang under the tool.
  double hang() const {
    return -tool_center_point(params).z +
           (load != nullptr ? 2 * world.spec(load->model).chassis.half_size().z : 0);
  }
  Vec3 rest() const {
    return to_body_frame(body, params.rest_m) + kUp * (load != nullptr ? kSwingRoom : 0);
  }
  Vec3 over(const VehicleState& other) const {
    const Box& box = world.spec(other.model).chassis;
    const Frame frame = other.body.frame();
    const Vec3 up = frame.axes.to_local(kUp);
    const Vec3 top = frame.to_world(box.center()) + kUp * dot(absolute(up), box.half_size());
    return own.body.frame().to_local(top) - tool_center_point(params);
  }
  Input move(const Vec3& goal, Input input) const {
    if (!select_arm(world, own, index, input)) return input;
    const double clearance = world.spec(own.model).chassis.max.z + hang() + kSwingRoom;
    return with_arm_moving_to(state, goal, clearance, input);
  }

  const World& world;
  const VehicleState& own;
  std::size_t index;
  const BodyParams& body;
  const ArmParams& params;
  const ArmState& state;
  const VehicleState* load;
};

}  // namespace

bool can_reach(const World& world, const VehicleState& own, const VehicleState& load,
               double share) {
  const Claw claw(world, own);
  return distance(claw.over(load), to_body_frame(claw.body, claw.params.pivot_m)) <
         share * claw.params.reach_m;
}

bool is_stowed(const World& world, const VehicleState& own) {
  const Claw claw(world, own);
  return distance(widen(claw.state.target), claw.rest()) < kStowedWithin;
}

std::optional<Input> open_spare_claws_input(const World& world, const VehicleState& own,
                                            Input input) {
  const VehicleParams& params = world.params(own.model);
  for (std::size_t i = *first_claw(params) + 1; i < own.arms.size(); ++i) {
    if (params.arms[i].harpoon || !own.arms[i].hold) continue;
    input.grip = select_arm(world, own, i, input) && !own.controls.grip;
    return input;
  }
  return std::nullopt;
}

Input pick_up_input(const World& world, const VehicleState& own, const VehicleState& load,
                    Input input) {
  const Claw claw(world, own);
  const Vec3 goal = claw.over(load);
  input = claw.move(goal, input);
  return claw.state.selected ? gripping(own, claw.params, claw.state, goal, input) : input;
}

Input stow_input(const World& world, const VehicleState& own, Input input) {
  const Claw claw(world, own);
  return claw.move(claw.rest(), input);
}

Input set_down_input(const World& world, const VehicleState& own, Input input) {
  const Claw claw(world, own);
  if (claw.load == nullptr) return input;
  const VehicleSpec& spec = world.spec(own.model);
  const Vec3 pivot = to_body_frame(claw.body, claw.params.pivot_m);
  Vec3 goal = pivot;
  goal.y =
      sign(goal.y) * (spec.chassis.max.y + world.spec(claw.load->model).radius + 3 * kSwingRoom);
  goal.z = claw.hang() + kDropHeight - spec.rest_height;
  goal = pivot + clamp_length(goal - pivot, claw.params.reach_m);
  input = claw.move(goal, input);
  input.grip = claw.state.selected && !own.controls.grip &&
               distance(widen(claw.state.target), goal) < kDropHeight / 2;
  return input;
}

}  // namespace switchback
