// One arm in one tick, and the functions that update it.
#pragma once

#include <span>
#include <vector>

#include "common/gear/arms/grip_spline.h"
#include "common/sim/gear_module.h"
#include "common/sim/solver/joint.h"

namespace switchback {

// The part of a compiled model that gear adds.
struct GearModel {
  std::vector<CompiledModel> tools;  // one for each arm
  std::vector<GripSpline> grips;
};

struct ActiveArm {
  SimBody* owner = nullptr;
  SimBody* tool = nullptr;  // a body of its own, for this tick
  SimBody* load = nullptr;  // null while it holds nothing that is in this world
  const ArmParams* params = nullptr;
  ArmState* state = nullptr;
  double gravity = 0;
  double shifted_mass = 0;  // kg of the load that the solver takes to be the tool's
  Twist weight_correction;  // given back to the load, so that its weight stays its own
  Vec3 force;               // of the arm on the tool, in the world
  Joint hold_rows;          // with the load
  Joint tether_rows;        // with the owner

  bool is_seated() const { return load != nullptr && state->hold->seated; }
  bool is_winching() const { return load != nullptr && params->harpoon && state->hold->winching; }
  // In the owner's frame.
  Vec3 pivot() const { return to_body_frame(owner->params().body, params->pivot_m); }
  // In the world.
  Vec3 tool_center_point() const {
    return tool->frame.to_world(switchback::tool_center_point(*params));
  }
};

// arm_controls.cpp
// Passes the selection on, if the operator has asked.
void select_arms(const SimBody& owner);
// Moves the target, the jaw or the winch, and acts on the buttons.
void apply_arm_controls(ActiveArm& arm, double dt);

// arm_joints.cpp
void begin_hold(ActiveArm& arm, SimBody& load, const ArmHold& hold);
void release_hold(ActiveArm& arm);
// Notes when the tool has reached its seat. Lets go if it cannot, or has been drawn out again.
void update_seating(ActiveArm& arm, double dt);
void make_hold_rows(ActiveArm& arm, double dt);
// The arm's reach, or the winch's cable.
void make_tether_rows(ActiveArm& arm, double dt);

// claw.cpp
// Takes hold of the nearest grip in reach, if the claw is closing.
void try_grip(ActiveArm& arm, std::span<SimBody* const> near);
// Turns the load, and squeezes one that has a driver or lets it break free.
void update_claw(ActiveArm& arm, const StepData& step);

// harpoon.cpp
void try_stab(ActiveArm& arm, std::span<SimBody* const> near, const StepData& step);
// Drives the harpoon in or draws it out, by the arm's force.
void update_harpoon(ActiveArm& arm, const StepData& step);

// servo.cpp
// Pulls the tool toward the target, and the owner the other way.
void apply_servo(ActiveArm& arm, double dt);

}  // namespace switchback
