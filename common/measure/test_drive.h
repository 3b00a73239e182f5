// One vehicle on an endless plane, with a test driver who changes gear and can hold a speed.
#pragma once

#include "common/sim/world.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

class TestDrive {
 public:
  // The plane rises toward +x by `grade` meters a meter.
  explicit TestDrive(const VehicleParams& params, const Placement& start = {}, double grade = 0);

  // Shifts a manual gearbox up, besides what `input` does.
  void step(Input input);
  // The pedals that bring the vehicle to `target` m/s. Call it once a tick.
  Input pedals_for(double target);
  // Adds to the body's velocity, as a hand on the roof does.
  void push(const Vec3& velocity);

  const BodyState& body() const { return vehicle().body; }
  double speed() const { return body().forward_speed(); }
  double time() const { return static_cast<double>(world_.tick()) * dt(); }
  double dt() const { return world_.tick_seconds(); }
  bool overturned() const { return basis_of(body().orientation).up.z < 0.1; }
  Telemetry telemetry() const { return world_.inspect(vehicle()); }

 private:
  const VehicleState& vehicle() const { return world_.state().vehicles.front(); }
  bool needs_upshift() const;

  World world_;
  Presses upshifts_ = 0;
  double steady_throttle_ = 0;
};

}  // namespace switchback
