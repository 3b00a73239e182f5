// One arm in one tick, and the stages that work on it, each in a file of its own.
#pragma once

#include <span>
#include <vector>

#include "common/sim/actor.h"
#include "common/sim/joint.h"
#include "common/world/blow.h"
#include "common/world/event.h"

namespace switchback {

struct Limb {
  Actor* owner = nullptr;
  Actor* tool = nullptr;  // a body of its own, for this tick
  Actor* load = nullptr;  // null while it holds nothing that is in this world
  const ArmParams* params = nullptr;
  ArmState* state = nullptr;
  double gravity = 0;
  double shifted = 0;  // kg of the load that the solver takes to be the tool's
  Twist owed;          // to the load, for that
  Vec3 force;          // of the arm on the tool, in the world
  Joint hold_rows;     // with the load
  Joint tether_rows;   // with the owner

  bool is_seated() const { return load != nullptr && state->hold->seated; }
  bool is_winching() const { return load != nullptr && params->harpoon && state->hold->winching; }
  // In the owner's frame.
  Vec3 pivot() const { return to_body_frame(owner->model->vehicle.params().body, params->pivot_m); }
  // In the world.
  Vec3 working_point() const;
};

// What the arms have to tell of a tick.
struct ArmNews {
  Tick tick = 0;
  std::vector<Event>& events;
  std::vector<Blow>& blows;
};

// operating.cpp
// Passes the selection on, if the operator has asked.
void select_arms(const Actor& owner);
// Moves the target, the jaw or the winch, and acts on the buttons.
void operate(Limb& limb, double dt);

// holding.cpp
void begin_hold(Limb& limb, Actor& load, const Hold& hold);
void let_go(Limb& limb);
// Notes when the tool has reached its seat. Lets go if it cannot, or has been drawn out again.
void follow_seating(Limb& limb, double dt);
void make_hold_rows(Limb& limb, double dt);
// The arm's reach, or the winch's cable.
void make_tether_rows(Limb& limb, double dt);

// clawing.cpp
// Takes hold of the nearest grip in reach, if the claw is closing.
void try_grip(Limb& limb, std::span<Actor* const> near);
// Turns the load, and squeezes one that has a driver or lets it break free.
void work_claw(Limb& limb, double dt, const ArmNews& news);

// stabbing.cpp
void try_stab(Limb& limb, std::span<Actor* const> near, double dt, const ArmNews& news);
// Drives the harpoon in or draws it out, by the arm's force.
void work_harpoon(Limb& limb, double dt, const ArmNews& news);

// servo.cpp
// Pulls the tool toward the target, and the owner the other way.
void pull_tool(Limb& limb, double dt);

}  // namespace switchback
