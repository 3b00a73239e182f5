// How gear plugs into the simulation, which knows of no particular module.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "common/sim/collision/contact_manifold.h"
#include "common/sim/vehicle_forces.h"
#include "common/sim/world_data.h"
#include "common/world/command.h"

namespace switchback {

// What the stages of one step pass along.
struct StepData {
  std::span<SimBody> vehicles() { return std::span(bodies).first(vehicle_count); }

  WorldData* world = nullptr;
  double dt = 0;
  Tick tick = 0;                // the one being made
  std::vector<SimBody> bodies;  // the vehicles, and then their attachments
  std::size_t vehicle_count = 0;
  std::span<const BodyPair> overlapping_pairs;
  std::vector<BodyPair> joined;  // that sleep and wake together, however far apart
  std::vector<WheelReaction> reactions;
  // The solver favors what it meets last. It meets the constraints that modules put in `contacts`,
  // then the contacts themselves, and then `last_constraints`.
  ManifoldList contacts;
  ManifoldList last_constraints;
};

// A module's members are scratch memory for one step: all that lasts is in the vehicles' states. It
// also has `static bool is_used_by(const SimBody&)`, and its hooks for the step are called only in
// a tick in which that is true of some vehicle.
class GearModule {
 public:
  virtual ~GearModule() = default;

  // Only here may it add attachments to the bodies.
  virtual void before_broadphase(StepData& /*step*/) {}
  // It may wake vehicles, and list pairs as joined.
  virtual void after_broadphase(StepData& /*step*/) {}
  virtual void before_driving(StepData& /*step*/) {}
  // Returns true if it has driven the body, in place of `drive_vehicle`. Called on any thread.
  static bool drive(SimBody& /*body*/, const DriveContext& /*context*/) { return false; }
  virtual void add_constraints(StepData& /*step*/) {}
  virtual void after_solve(StepData& /*step*/) {}
  virtual void after_integration(StepData& /*step*/) {}

  // The rest are called between steps. A module ignores commands that are not its own.
  virtual void apply(const Change& /*change*/, WorldData& /*world*/) const {}
  // The other has left the world, or been put somewhere else.
  virtual void detach(VehicleState& /*vehicle*/, VehicleId /*other*/) const {}
  // The vehicle has just been put on the ground, with none of this module's state.
  virtual void on_placed(VehicleState& /*vehicle*/, const VehicleState& /*before*/) const {}
  // After that, or after a change of model.
  virtual void fit_to_model(VehicleState& /*vehicle*/, const VehicleParams& /*params*/) const {}
  // Readies a copy of a vehicle to be driven alone, for `World::inspect`.
  virtual void before_inspection(SimBody& /*copy*/, const WorldData& /*world*/) const {}

  std::vector<std::uint32_t> users;  // the indices of the vehicles that use it in this step
};

using GearModules = std::vector<std::unique_ptr<GearModule>>;

// common/gear/modules.cpp defines these from its list of modules.
GearModules make_gear_modules();
// Bit i is set if the body uses module i.
std::uint32_t gear_used_by(const SimBody& body);
// Calls `drive_vehicle`, unless a module drives the body itself.
void drive_with_gear(SimBody& body, const DriveContext& context);
std::shared_ptr<const GearModel> compile_gear(const VehicleParams& params);

}  // namespace switchback
