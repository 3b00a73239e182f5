// Runs the simulation's own stages on copies of a few vehicles, and keeps the forces and contacts
// that a step throws away.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "client/desktop/tools/physics/reading.h"
#include "common/sim/contact_finder.h"
#include "common/sim/contact_solver.h"
#include "common/sim/driving.h"
#include "common/sim/world.h"

namespace switchback::desktop::physics {

class Examiner {
 public:
  // The level is the one of every world that it will be given.
  explicit Examiner(std::shared_ptr<const Level> level) : stage_(std::move(level)) {}

  // Of the tick after `tick`, if the vehicles keep their controls. Both lists are in order of id.
  std::vector<Reading> examine(const World& world, std::vector<VehicleState> vehicles, Tick tick);

  const Stage& stage() const { return stage_; }

 private:
  Reading drive(Actor& actor, std::span<const Actor* const> neighbors, double dt,
                std::vector<Reaction>& reactions) const;
  void read_contacts(std::span<const Actor> actors, double dt, std::span<Reading> readings);

  Stage stage_;
  std::map<ModelId, Model> models_;
  ContactFinder finder_;
  Collisions collisions_;
  ContactSolver solver_;
};

}  // namespace switchback::desktop::physics
