// The stages of one tick, and the scratch memory that they reuse. It keeps nothing of a world
// between steps, so a thread has one for all the worlds that it steps.
//
// From an input to a wheel's force: `take_inputs` makes it the vehicle's controls. `drive_vehicles`
// reaches `drive_vehicle` (vehicle_forces.h), which probes the ground and calls the `step` of the
// vehicle's kind. `Wheeled::step` turns the controls into torques, and `WheelSolver` finds the
// tires' impulses and applies them to the body.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "common/sim/gear_module.h"
#include "common/sim/sleep.h"
#include "common/sim/solver/contact_solver.h"
#include "common/sim/solver/restitution.h"

namespace switchback {

struct StepTrace;

class Stepper {
 public:
  // Fills in the trace, if there is one.
  void step(WorldData& world, StepTrace* trace);

 private:
  // What one run of consecutive bodies or pairs has found. Batches are joined in order, so it does
  // not matter which thread made which.
  struct alignas(64) Batch {
    std::vector<Event> events;
    std::vector<WheelReaction> reactions;
    ManifoldList contacts;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> gear;  // indices, with `gear_used_by`
  };

  void take_inputs();
  void find_neighbors();
  void drive_vehicles();
  void solve_contacts();
  void move_bodies();

  // Calls `work(index, batch)` for each index under `count`, and then joins the batches.
  template <class Work>
  void in_batches(std::size_t count, const Work& work);
  void run_hook(void (GearModule::*hook)(StepData&));
  void drop_intangible_pairs();
  void list_neighbors();

  StepData step_;
  StepTrace* trace_ = nullptr;
  GearModules modules_ = make_gear_modules();
  std::uint32_t gear_in_use_ = 0;  // a bit for each module that has users
  std::vector<Batch> batches_;
  std::atomic<bool> any_asleep_ = false;
  std::atomic<bool> any_intangible_ = false;
  std::vector<BodyPair> tangible_pairs_;
  // Each body's neighbors lie together, from neighbor_starts_[i] to neighbor_starts_[i + 1].
  std::vector<const SimBody*> neighbors_;
  std::vector<std::size_t> neighbor_starts_;
  SleepTracker sleep_;
  ContactSolver solver_;
  Restitution restitution_;
};

}  // namespace switchback
