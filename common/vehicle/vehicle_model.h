// A model of vehicle, worked out from its file and ready to step.
#pragma once

#include <vector>

#include "common/vehicle/ground.h"
#include "common/vehicle/kinds/kinds.h"
#include "common/vehicle/parts/body.h"
#include "common/vehicle/parts/floats.h"
#include "common/vehicle/step_context.h"
#include "common/vehicle/telemetry.h"
#include "common/vehicle/vehicle_params.h"
#include "common/vehicle/vehicle_spec.h"
#include "common/vehicle/vehicle_state.h"

namespace switchback {

class VehicleModel {
 public:
  explicit VehicleModel(const VehicleParams& params);

  const VehicleParams& params() const { return params_; }
  const BodyModel& body() const { return body_; }
  const VehicleSpec& spec() const { return spec_; }
  const std::vector<Float>& floats() const { return floats_; }
  WheelProbes resting_probes() const;

  KindState state_at(double speed) const;
  bool fits(const KindState& state) const;

  // A tick has two halves, and between them the caller answers the probes. `state.controls` are
  // those of this tick, and `axes` are the body's.
  void prepare_probes(VehicleState& state, const Basis& axes, double dt, WheelProbes& probes) const;
  // Changes the body's velocity and all else but its pose.
  StepOutcome step(VehicleState& state, const Input& last_controls, const Basis& axes,
                   Surroundings& surroundings, double dt, Telemetry* telemetry) const;

 private:
  VehicleParams params_;
  BodyModel body_;
  Kind kind_;
  VehicleSpec spec_;
  std::vector<Float> floats_;
};

}  // namespace switchback
