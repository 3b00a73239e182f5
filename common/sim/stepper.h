// The stages of one tick, and the memory that they reuse.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "common/sim/actor.h"
#include "common/sim/broadphase.h"
#include "common/sim/collisions.h"
#include "common/sim/contact_solver.h"
#include "common/sim/driving.h"
#include "common/sim/sleep.h"
#include "common/sim/stage.h"
#include "common/sim/towing.h"
#include "common/world/event.h"
#include "common/world/world_state.h"

namespace switchback {

using Models = std::deque<Model>;  // by id; a deque never moves them

class Stepper {
 public:
  // There is one input for each vehicle, and all are used up.
  void step(const Stage& stage, const Models& models, std::span<std::optional<Input>> inputs,
            double dt, WorldState& world);

  std::span<const Event> events() const { return events_; }

 private:
  void take_inputs(const Models& models, std::span<std::optional<Input>> inputs, double dt,
                   WorldState& world);
  std::span<const BodyPair> find_neighbors();
  void drive_vehicles(const Stage& stage, double dt);
  void report_collisions();
  void move_bodies(const Stage& stage, double dt);

  Tick tick_ = 0;  // the one being made
  std::vector<Actor> actors_;
  // Each actor's neighbors lie together, from neighbor_starts_[i] to neighbor_starts_[i + 1].
  std::vector<const Actor*> neighbors_;
  std::vector<std::size_t> neighbor_starts_;
  std::vector<Reaction> reactions_;
  std::vector<Event> events_;
  Broadphase broadphase_;
  Sleep sleep_;
  Towing towing_;
  Collisions collisions_;
  ContactSolver solver_;
};

}  // namespace switchback
