// Solves a vehicle's springs, tires, brakes, clutch and differentials together with its body, for
// the velocities at the end of the tick.
//
// Each of these is stiff at some time, and solving them one after another shakes, creeps or depends
// on the tick rate. Each is also linear within a mode: a spring is loaded or not, a tire grips or
// slides, a brake or a clutch holds or slips. So guess the modes from the start of the tick, solve
// the linear system exactly, and repeat until no mode changes. Most ticks take one round.
#pragma once

#include <optional>
#include <span>

#include "common/vehicle/parts/corner_batch.h"
#include "common/vehicle/parts/coupling.h"
#include "common/vehicle/parts/hub_solver.h"
#include "common/vehicle/parts/wheel_system.h"
#include "common/vehicle/step_context.h"

namespace switchback {

class WheelSolver {
 public:
  // The wheels are the step's first probes. Sets whether the vehicle is on the ground.
  WheelSolver(const WheelSet& wheels, WheelStates& states, StepContext& step);

  // The body's forward speed over whatever it stands on.
  double ground_speed() const;
  // Once, before the calls below. `demand_of` takes a wheel's index.
  template <class DemandOf>
  void set_demands(const DemandOf& demand_of) {
    for (std::size_t i = 0; i < wheels_.size(); ++i) demands_.push_back(demand_of(i));
    take_demands();
  }
  // The most angular impulse that a shaft can pass without spinning a wheel. Through open
  // differentials the weakest wheel decides; `shared` lets the others make up for it.
  double traction_limit(const Shaft& shaft, double direction, bool shared) const;

  // Updates the body's motion, the wheels' states, the couplings' impulses and the telemetry.
  // `reaction` is the share of the wheels' own change in spin that the body takes up.
  void solve(Couplings& couplings, double reaction);

 private:
  void take_demands();
  void apply_downforce();
  double lean_of(std::size_t wheel) const;
  bool choose_spring_modes();
  void read_spring_impulses();
  void guess_coupling_modes(Couplings& couplings, ImpulseBounds& bounds) const;
  bool choose_coupling_modes(Couplings& couplings, ImpulseBounds& bounds,
                             SwitchLimiter& limiter) const;
  double speed_error(const Coupling& coupling) const;
  void solve_modes(Couplings& couplings, double reaction);
  void push_out(const CornerBatch& batch);
  void apply(bool solved, double reaction);

  std::span<const Wheel> wheels_;
  CornerBatches corners_;
  std::optional<HubSolver> hubs_;
  StepContext& step_;
  WheelStates& states_;
  InlineVector<WheelDemand, kMaxWheels> demands_;
};

}  // namespace switchback
